import { join } from "node:path";
import { expect, test } from "vitest";
import { readSituation } from "../../src/engine/notices/plan.ts";
import { wordMatters } from "../../src/engine/notices/wording.ts";
import { failure } from "../forges/github/answers.ts";
import { checkGraphql, checkRest } from "../support/github-description.ts";
import { REPORT } from "../support/loop.ts";
import { folder } from "../support/repository.ts";
import { scriptedProver } from "../support/scripted-prover.ts";
import { commandStage, EXPORT, THEME } from "./command-stage.ts";
import { FORGES } from "./scene.ts";

const DONE = ["+1"];
const refusal = (words: RegExp) => [expect.stringMatching(words)];

test.for(FORGES)(
  "%s: edited-in text, and what was written with the switch off, is no command",
  async (kind, context) => {
    const { scene, loop, issue, answersTo, statusOf, switchTracker, say } = await commandStage(context, kind);
    switchTracker("off");
    await loop.run();
    const whileOff = await scene.comment("admin", issue, "/hearsay reject");
    switchTracker("auto");
    await loop.run();
    const edited = await scene.comment("stranger", issue, "Any news?");
    const own = await scene.comment("writer", issue, "Looking");
    for (const id of [edited, own])
      await scene.api("admin", "PATCH", `/issues/comments/${id}`, { body: "/hearsay reject" });
    await loop.run();
    // Gitea shows the history of a private repository's comments in another way.
    if (!scene.hub) await scene.api("admin", "PATCH", "", { private: true });
    const hidden = await scene.comment("writer", issue, "/hearsay defer");
    await scene.api("writer", "PATCH", `/issues/comments/${hidden}`, { body: "/hearsay defer 3 weeks" });
    await loop.run();
    for (const id of [whileOff, edited, own, hidden]) expect(await answersTo(id)).toEqual([]);
    expect(await statusOf()).toBe("clustered");
    expect(await say("writer", `/hearsay reject\r\n\r\n${"我们不支持 this. ".repeat(30)}`)).toEqual(DONE);
  },
);

test.for(FORGES)("%s: closing is a decision of a writer's, and reopening takes it back", async (kind, context) => {
  const { scene, loop, issue, problemOf, statusOf, say } = await commandStage(context, kind);
  const [second, third] = [await scene.openIssue(EXPORT), await scene.openIssue(THEME)];
  await say("writer", "/hearsay accept Links work");
  await scene.comment("writer", second, `Duplicate of #${issue}`);
  await scene.close("writer", second);
  await scene.comment("stranger", third, `Duplicate of #${issue}`);
  await scene.close("stranger", third, "not_planned");
  await loop.run();
  const { cluster_id, task_id } = await problemOf();
  expect(await problemOf(second)).toMatchObject({ cluster_id, status: "accepted" });
  expect(await problemOf(third)).toMatchObject({ status: "closed", decisions: [] });

  // No comment comes with these, and the source is not due.
  await scene.reopen("writer", second);
  await scene.close("writer", issue, "not_planned");
  await loop.run();
  if (kind === "gitea") await scene.addLabel("writer", issue, "Reviewed/Won't Fix").then(loop.run);
  expect([await statusOf(), await statusOf(second)]).toEqual(["rejected", "clustered"]);
  expect((await problemOf()).history.at(-1)).toMatchObject({ actor: `${kind}:writer` });
  expect((await problemOf()).history).toContainEqual(expect.objectContaining({ task_id, to: "triaged" }));

  await scene.reopen("writer", issue);
  await loop.run();
  expect(await statusOf()).toBe("triaged");

  await scene.close("writer", issue, "not_planned");
  await loop.run();
  expect(await statusOf()).toBe("rejected");
  expect(await say("writer", "/hearsay accept Links work")).toEqual(DONE);
  expect([await statusOf(), (await scene.issue(issue)).state]).toEqual(["accepted", "open"]);
  if (scene.hub) checkRest(context, scene.hub.exchanges);
});

test("a close that is a repeat rejects nothing, and one that takes an owner says so", async (context) => {
  const { scene, loop, issue, problemOf, statusOf, say } = await commandStage(context, "github");
  const [repeat, quick] = [await scene.openIssue(), await scene.openIssue(EXPORT)];
  await scene.close("writer", quick, "duplicate");
  scene.hub.change(String(quick), { original: issue });
  await say("admin", "/hearsay accept Links work");
  await scene.close("admin", repeat, "not_planned");
  await loop.run();
  expect(await problemOf()).toMatchObject({ status: "accepted", reports: 3 });

  await scene.close("writer", issue, "not_planned");
  await loop.run();
  expect(await statusOf()).toBe("accepted");
  expect(await scene.ownComments(issue)).toContainEqual(expect.stringMatching(/is not rejected\. Only an owner/));
  await checkGraphql(context, scene.hub.exchanges);
});

test("a duplicate is merged and taken back, and noise is taken up", async (context) => {
  const { scene, loop, issue, problemOf, reportOf, say, sayAll } = await commandStage(context, "github");
  const [other, noise] = [await scene.openIssue(EXPORT), await scene.openIssue({ title: "Thanks!", body: "Thanks!" })];
  await loop.run();
  expect((await reportOf(noise)).cluster_id).toBeNull();
  expect(await say("writer", "/hearsay accept It works", noise)).toEqual(DONE);
  expect(await problemOf(noise)).toMatchObject({ status: "accepted", kind: "bug_candidate" });

  // The duplicate has the task, so it is the original that is merged, and that leaves again.
  const commands = ["accept It finishes", `duplicate #${noise}`, `duplicate ${scene.hub.web}/issues/${issue}`];
  expect(await sayAll("writer", commands, other)).toEqual([DONE, refusal(/each of the two/), DONE]);
  const { task_id, reports } = await problemOf();
  expect([reports, (await scene.issue(other)).state]).toEqual([2, "closed"]);
  // Hearsay's own comments, labels and close are no news.
  scene.hub.requests.length = 0;
  await loop.run();
  expect(scene.hub.requests).toEqual(["GET /issues/comments", "GET /issues"]);
  expect(await say("writer", "/hearsay reopen", other)).toEqual(DONE);
  expect([await problemOf(), await problemOf(other)]).toMatchObject([{ task_id: null }, { task_id, reports: 1 }]);
  expect((await scene.issue(other)).state).toBe("open");
  expect([await say("writer", "/hearsay cancel", other), (await problemOf(other)).status]).toEqual([DONE, "triaged"]);
  expect(JSON.stringify(await scene.comments(other))).toContain("ended without a fix");
});

test("a problem with a private report takes an owner, and a security problem's state is not told", async (context) => {
  const { scene, loop, problemOf, say } = await commandStage(context, "github");
  await loop.importRows([{ ...REPORT, visibility: "private" }]);
  expect((await problemOf()).reports).toBe(2);
  expect(await say("writer", "/hearsay reject")).toEqual(
    refusal(/out\. Only an owner may do that here: .* admin of the repository\.\n/),
  );
  expect(await say("admin", "/hearsay reject")).toEqual(DONE);

  const hole = await scene.openIssue({
    title: "SQL injection in search",
    body: "Security vulnerability: SQL injection.",
  });
  expect(await say("admin", "/hearsay fix", hole)).toEqual(refusal(/cannot be done from here/));
});

test("a question that is written on a private issue stays in its repository", async (context) => {
  const { scene, loop, sayAll, say } = await commandStage(context, "github");
  Object.assign(scene.hub.settings, { private: true, visibility: "private" });
  const number = await scene.openIssue(EXPORT);
  expect(await say("admin", "/hearsay investigate Is it the Initech file?", number)).toEqual(DONE);
  await loop.importRows([
    { ...REPORT, ...EXPORT, source_id: "77", created_at: new Date(Date.now() + 2000).toISOString() },
  ]);
  expect(await sayAll("admin", ["investigate Is it the Initech file?", "investigate"], number)).toEqual([
    refusal(/outside this repository/),
    DONE,
  ]);
});

test("a pause, a failed lookup, a lost reaction and a lock lose nothing and double nothing", async (context) => {
  const { scene, loop, issue, problemOf, answersTo, say } = await commandStage(context, "github");
  const { hub } = scene;
  await loop.call("pause", {});
  const ids = [];
  for (const text of ["reject", "defer", "halp"]) ids.push(await scene.comment("writer", issue, `/hearsay ${text}`));
  await loop.run();
  await loop.call("resume", {});
  hub.mayListCollaborators = false;
  expect((await loop.run()).steps).toMatchObject([{ step: "commands", result: "postponed" }]);
  expect((await problemOf()).decisions).toEqual([]);
  const failing = async () => (await loop.call("status", {})).retrying.map(({ step }) => step);
  const noticed = async () => {
    const project = await loop.session().project();
    const matters = (await readSituation(project)).matters.filter(({ kind }) => kind === "parked");
    return (await wordMatters(project, "private", matters)).sections.flatMap(({ items }) => items);
  };
  expect([await failing(), await noticed()]).toEqual([["commands"], []]);
  loop.clock.jump(11 * 60_000);
  await loop.run();
  expect(await noticed()).toMatchObject([{ why: expect.stringContaining("commands keeps failing") }]);

  hub.mayListCollaborators = true;
  hub.loseAnswer = `POST /issues/comments/${ids[0]}/reactions`;
  hub.intercept = ({ method, url }) =>
    method === "POST" && url.pathname.endsWith("/comments") && failure(403, "The issue is locked.");
  await Promise.all([loop.run(), loop.run()]);
  hub.intercept = undefined;
  await say("writer", "Unlocked");
  expect(await failing()).not.toContain("commands");
  expect(await noticed()).toEqual([]);
  expect((await problemOf()).decisions.map(({ decision }) => decision)).toEqual(["reject", "defer"]);
  expect(await Promise.all(ids.map((id) => answersTo(id)))).toEqual([DONE, DONE, refusal(/`\/hearsay help`\?/)]);
});

test("a command that ran after a backup does not run again once that is restored", async (context) => {
  const { scene, loop, issue, say, statusOf } = await commandStage(context, "github");
  const file = join(folder(), "store.backup");
  await loop.call("backup", { file });
  await say("writer", "/hearsay defer");
  // A new machine has no store to carry anything over from.
  for (const { call, run } of [loop, await scene.startProject({ config: loop.config })]) {
    await call("restore", { file });
    await run();
    expect(await call("cluster list", {})).toMatchObject([{ status: "clustered" }]);
  }
  await scene.comment("writer", issue, "/hearsay reject");
  await loop.call("restore", { file });
  await loop.run();
  expect(await statusOf()).toBe("rejected");
});

test("commands alone take a report to a closed issue under `ask`, past a gate", async (context) => {
  const objections = [{ code: "expectation_changed", verdict: "blocked", message: "It changes a check." }];
  const prover = {
    ...scriptedProver,
    prove: (proving, claim) => scriptedProver.prove(proving, { ...claim, objections }),
  };
  const { scene, loop, issue, say, sayAll, statusOf } = await commandStage(context, "github", { forge: {}, prover });
  expect(await sayAll("writer", ["accept No link has a space", "fix"])).toEqual([DONE, DONE]);
  expect(await sayAll("admin", ["waive polcy It is fine", "waive `expectation_changed` It is fine"])).toEqual([
    refusal(/No such gate.* held by `expectation_changed`/),
    DONE,
  ]);
  expect(await sayAll("admin", ["merge", "publish"])).toEqual([refusal(/`\/hearsay publish` first/), DONE]);
  const [{ number: pull }] = scene.hub.pulls;
  expect(await sayAll("admin", ["reject", "merge"], pull)).toEqual([refusal(/on the issue/), DONE]);
  await scene.release("v1.0.1");
  await loop.run();
  expect([await say("admin", "/hearsay reply"), await statusOf()]).toEqual([DONE, "closed"]);
  expect(await scene.issue(issue)).toMatchObject({ state: "closed", state_reason: "completed" });
  checkRest(context, scene.hub.exchanges);
});
