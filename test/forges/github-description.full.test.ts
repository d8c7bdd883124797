import { expect, test } from "vitest";
import { checkGraphql, checkRest } from "../support/github-description.ts";
import { APP, openPullRequest } from "./github-stage.ts";

const STATES = [
  {},
  { forbidden: ["check-runs"], signed: "main" },
  { queue: "ruleset" },
  { queue: "protection" },
  { isOld: true },
  { isOld: true, queue: "protection" },
];

/** Every kind of request that the forge makes, with the stand-in's answers and refusals. */
async function exchanges() {
  const all = [];
  for (const state of STATES) {
    const rules = { protection: ["test"], ruleset: ["build"], ...state };
    const { hub, forge, pull, ran, blocker, merge, doctor } = await openPullRequest(rules, "queue" in state ? APP : {});
    hub.reviews.push({ state: "APPROVED", user: { login: "kim" } });
    hub.statuses.push({ sha: pull.head, context: "build", state: "success" });
    await merge();
    for (const conclusion of ["cancelled", null, "neutral"]) ran("test", conclusion);
    await doctor();
    await forge.findPull("topic", "2000-01-01");
    await forge.editPull(pull.number, { title: "Fix it", body: "Fixes #5" });
    await blocker();
    await forge.mergePull({ ...pull, head: "0".repeat(40) }, { title: "Fix", body: "" });
    expect(await merge()).toEqual({ accepted: true });
    if (hub.queue) await merge();
    await forge.readPull(pull.number);
    await forge.mergedPulls("2000-01-01");
    await forge.editPull(pull.number, { state: "closed" });
    all.push(...hub.exchanges);
  }
  return all;
}

test("the forge's requests and the stand-in's answers fit GitHub's descriptions", async (context) => {
  const all = await exchanges();
  expect(checkRest(context, all)).toHaveLength(17);
  const accepted = all.filter(({ answer }) => !answer.body.errors);
  expect(await checkGraphql(context, accepted)).toHaveLength(1);
});
