import { expect, test } from "vitest";
import type { Actor } from "../../src/core/roles.ts";
import { riskLevelOf } from "../../src/stages/triage/limits.ts";
import { FIX, REPORT, reportedProblem } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { commit, write } from "../support/repository.ts";
import { triaged } from "../triage/support.ts";

const TRIAGER: Actor = { id: "token:support", roles: ["triager"] };
const ACCEPT = { decision: "accept", reason: "It hurts", acceptance: ["It works"] } as const;
const REFUSED = { code: "not_delegated" };

async function inbox(triage?: object) {
  const project = testProject({ triage });
  await project.importRows([
    { title: "Sync stalls", kind: "bug_candidate" },
    { title: "Toolbar flickers", kind: "bug_candidate" },
    { title: "Add a logo", kind: "feature_request" },
    { title: "Where is the manual", kind: "question" },
  ]);
  const all = await project.call("cluster list", {});
  const [bug, other, feature, question] = ["Sync", "Toolbar", "Add", "Where"].map((word) =>
    String(all.find(({ title }) => title.startsWith(word))?.cluster_id),
  );
  const decide = (cluster_id: string, more: object = {}, actor = TRIAGER) =>
    project.call("triage", { cluster_id, ...ACCEPT, acceptance: ["It works"], ...more }, actor);
  return { ...project, bug, other, feature, question, decide };
}

test.for([undefined, {}, { top: 1 }])("the defaults of a model bind nobody else (triage: %j)", async (triage) => {
  const { decide, feature, question } = await inbox(triage);
  const { contract } = await decide(feature, { risk: "high", attempts: 9 });
  expect([contract?.budget.attempts, contract?.delegated]).toEqual([9, undefined]);
  expect((await decide(question, { decision: "reject" })).status).toBe("rejected");
});

test("limits that are set bind a triager on every route, and never an owner", async () => {
  const limits = { kinds: ["bug"], risk: "low", attempts: 2, owner: "Lead@example.com" };
  const { call, decide, bug, other, feature, question } = await inbox(limits);
  const low = { risk: "Low: one function" };
  const beyond: Array<[string, object]> = [
    [feature, low],
    [feature, { ...low, kind: "bug" }],
    [feature, { decision: "reject" }],
    [question, low],
    [bug, { ...low, kind: "feature" }],
    [bug, { risk: "medium" }],
    [bug, {}],
    [bug, { ...low, attempts: 3 }],
  ];
  for (const [id, more] of beyond) await expect(decide(id, more), JSON.stringify(more)).rejects.toMatchObject(REFUSED);
  const close = { as: "obsolete", reason: "Old" } as const;
  await expect(call("cluster close", { cluster_id: feature, ...close }, TRIAGER)).rejects.toMatchObject(REFUSED);
  const several = async (cluster_ids: string[], more: object) =>
    (await call("cluster decide", { cluster_ids, ...ACCEPT, acceptance: ["It works"], ...more }, TRIAGER)).results;
  expect(await several([feature, question], { decision: "close", ...close })).toMatchObject([
    { error: REFUSED },
    { status: "closed" },
  ]);
  expect(await several([feature, other], low)).toMatchObject([{ error: REFUSED }, { status: "accepted" }]);
  expect((await call("task show", { task_id: other })).contract.budget.attempts).toBe(2);

  expect(await decide(feature, { decision: "escalate" })).toMatchObject({ owner: "lead@example.com" });
  expect((await decide(feature, {}, { id: "lead@example.com", roles: ["triager"] })).status).toBe("accepted");
  expect((await decide(bug, { attempts: 9 }, { id: "token:boss", roles: ["owner"] })).status).toBe("accepted");
});

test("triage.daily counts neither an owner's decisions nor escalations, and starts again each day", async () => {
  const { decide, clock, bug, other, feature, question } = await inbox({ daily: 1 });
  await decide(feature, {}, { id: "token:boss", roles: ["owner"] });
  await decide(bug);
  await expect(decide(other)).rejects.toMatchObject({ code: "daily_limit" });
  await decide(question, { decision: "escalate" });
  clock.jump(24 * 3_600_000);
  expect((await decide(other)).status).toBe("accepted");
});

test("a triager's task is held to triage.paths, and so is a linked fix", async () => {
  const { call, run, dir, cluster_id } = await reportedProblem({
    config: { triage: { paths: ["test"] }, budget: { attempts: 1 } },
  });
  const { task_id } = await call("triage", { cluster_id, ...ACCEPT, acceptance: ["No space"] }, TRIAGER);
  await run();
  expect(await call("task show", { task_id: String(task_id) })).toMatchObject({
    contract: { delegated: { paths: ["test"], by: TRIAGER.id } },
    proof: { reasons: [{ code: "outside_scope" }] },
  });
  commit(dir, FIX);
  const link = (actor?: Actor) => call("task link", { cluster_id, commit: "HEAD" }, actor);
  await expect(link({ id: "token:ci", roles: ["releaser"] })).rejects.toMatchObject(REFUSED);
  expect((await link()).status).toBe("release_ready");
});

test("approving a proposal is held to the limits as they are now, and is not counted twice", async () => {
  const loop = await triaged({ autonomy: { accept: "ask" }, reports: [{ ...REPORT, visibility: "public" }] });
  await loop.run();
  const [{ proposal_id }] = await loop.proposals();
  const approve = (triage: object) => {
    write(loop.dir, { "hearsay.yaml": JSON.stringify({ ...loop.config, triage }) });
    return loop.call("proposal approve", { proposal_id }, TRIAGER);
  };
  await expect(approve({ attempts: 1 })).rejects.toMatchObject(REFUSED);
  const { contract } = await approve({ daily: 1, risk: "low", paths: ["src"] });
  expect(contract?.delegated).toEqual({ paths: ["src"], by: TRIAGER.id });
});

test("a risk has a level only if it plainly begins with one", () => {
  expect(["low", " Medium risk.", "HIGH: data", "low - tiny"].map(riskLevelOf)).toEqual([
    "low",
    "medium",
    "high",
    "low",
  ]);
  for (const words of [undefined, "", "low to high", "low-level code", "lower", "not low"])
    expect(riskLevelOf(words), words).toBe("unknown");
});
