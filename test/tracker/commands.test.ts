import { expect, test } from "vitest";
import { commandStage, EXPORT } from "./command-stage.ts";

test("writers' commands run once and in order, on an issue that is not collected yet", async (context) => {
  const { scene, loop, problemOf, answersTo } = await commandStage(context, "github");
  const number = await scene.openIssue(EXPORT);
  const texts = [
    "defer 2 more reports: Rare",
    "reopen",
    "accept It finishes\r\n- It keeps\r\n  every row\r\n\r\nThanks!",
  ];
  const ids = [];
  for (const text of texts) ids.push(await scene.comment("writer", number, `/hearsay ${text}`));
  for (const _ of [1, 2]) await loop.run();

  const { history, task_id, decisions, signal_ids } = await problemOf(number);
  expect(history.filter(({ actor }) => actor === "github:writer").map(({ to }) => to)).toEqual([
    ...["triaged", "deferred", "triaged", "accepted"],
  ]);
  expect(decisions[0]).toMatchObject({ review_trigger: { people: 3 }, assessment: { tell_reporter: "Rare" } });
  expect((await loop.call("task show", { task_id })).contract.acceptance).toEqual([
    "It finishes",
    "It keeps every row",
  ]);
  expect(signal_ids).toHaveLength(1);
  for (const id of ids) expect(await answersTo(id, number)).toEqual(["+1"]);
});

test("a mistake gets one answer in the forge's words, and a stranger none", async (context) => {
  const { scene, loop, issue, answersTo, statusOf } = await commandStage(context, "github");
  const cases = [
    ["writer", "/hearsay acept @everyone", /Did you mean `\/hearsay accept`\?\n\nUsage:/],
    ["writer", "/hearsay accept", /needs an acceptance case.*\n\nUsage: `\/hearsay accept CASE`/],
    ["writer", "/hearsay constructor", /names no command/],
    ["writer", "/hearsay defer 2020-01-01", /in the future/],
    ["writer", "/hearsay duplicate #99", /knows no issue #99/],
    ["writer", "/hearsay fix", /waits for a decision/],
    ["writer", "/hearsay waive no_test It is fine", /Only an owner/],
    ["admin", "/hearsay merge #2", /Nothing may follow/],
    ["admin", "/hearsay help", /\| `\/hearsay waive GATE REASON` \|.*\| owners \|/],
    ["stranger", "/hearsay help"],
    ["stranger", "/hearsay reject"],
    ["admin", "> /hearsay reject"],
    ["admin", "```\n/hearsay reject\n```"],
    ["admin", "    /hearsay reject"],
    ["admin", "I would\n/hearsay reject"],
    ["bot", "/hearsay reject\n\n<!-- hearsay:status -->"],
  ] as const;
  const ids = [];
  for (const [role, text] of cases) ids.push(await scene.comment(role, issue, text));
  for (const _ of [1, 2]) await loop.run();

  for (const [place, [, text, answer]] of cases.entries())
    expect(await answersTo(ids[place]), text).toEqual(answer ? [expect.stringMatching(answer)] : []);
  expect((await scene.ownComments(issue)).join()).not.toMatch(/everyone|`hearsay |\b[cst]-[\da-z]{10}\b/);
  expect(await statusOf()).toBe("clustered");
});

test("a crowd of strangers costs one lookup, and a quiet run two requests", async (context) => {
  const { scene, loop, issue } = await commandStage(context, "github");
  for (let each = 0; each < 30; each++) scene.hub.reply(String(issue), "/hearsay reject", { login: `guest${each}` });
  const requestsOfRun = async () => {
    scene.hub.requests.length = 0;
    await loop.run();
    return [...scene.hub.requests];
  };
  expect(await requestsOfRun()).toEqual(["GET /issues/comments", "GET /collaborators", "GET /issues"]);
  expect(await requestsOfRun()).toEqual(["GET /issues/comments", "GET /issues"]);
});
