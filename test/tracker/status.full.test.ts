import { join } from "node:path";
import { expect, test } from "vitest";
import { failure } from "../forges/github/answers.ts";
import { checkRest } from "../support/github-description.ts";
import { REPORT } from "../support/loop.ts";
import { folder, git } from "../support/repository.ts";
import { OTHER, statusScene } from "./status.ts";

const saying = (pattern: RegExp) => [expect.stringMatching(pattern)];
const NOTHING = { says: [], labels: [], state: "open" };
const VULNERABLE = "This is a security vulnerability: the link allows XSS and remote code execution.";
const AGENT = { id: "mcp:helper", roles: ["triager"] as const };

test("an issue follows its problem to the release, and closes once its reporter is told", async (context) => {
  const { call, run, report, decide, shows, problemOf, loop, ...scene } = await statusScene(context, {
    config: { labels: { "hearsay: accepted": "feature" } },
  });
  const [first, guessed, merged] = await report(REPORT, REPORT, OTHER);
  expect([await shows(first), await shows(merged)]).toEqual([NOTHING, NOTHING]);
  expect(await shows(guessed)).toEqual({ ...NOTHING, says: saying(/^This looks the same as #1,[^\n]*$/) });

  const cluster_id = await problemOf(first);
  await call("cluster merge", { cluster_id, others: [await problemOf(merged)] });
  const { task_id } = await decide(first, "accept");
  await run();
  expect(await shows(first)).toEqual({ says: saying(/accepted/), labels: ["hearsay: accepted"], state: "open" });
  expect(await shows(merged)).toEqual({
    says: saying(/^This is the same as #1.*accepted/s),
    labels: ["hearsay: duplicate"],
    state: "duplicate",
  });
  expect([await scene.writesOf(run), await scene.signalOf(first)]).toMatchObject([
    [],
    { labels: [], kind: "bug_candidate" },
  ]);

  await call("task start", { task_id });
  await run();
  await call("task merge", { task_id });
  await run();
  expect(await shows(first)).toMatchObject({
    says: saying(/awaiting a release/),
    labels: ["hearsay: awaiting release"],
  });
  git(loop.dir, "tag", "v1.0.1");
  await run();
  expect(await shows(first)).toMatchObject({ says: saying(/verified in v1\.0\.1/), state: "open" });
  expect((await call("outbox list", {})).map(({ kind }) => kind)).toEqual(["reply", "reply", "reply"]);
  await call("outbox approve", { all: true });
  await run();
  for (const number of [first, guessed]) expect((await shows(number)).state).toBe("completed");
  expect(await scene.ownComments(merged)).toContainEqual(expect.stringContaining("It is fixed in v1.0.1"));

  await call("cluster reopen", { cluster_id, reason: "Back" });
  await run();
  expect(await shows(first)).toEqual({ says: saying(/reopened/), labels: ["hearsay: reopened"], state: "open" });
  expect([(await shows(merged)).state, await scene.writesOf(run)]).toEqual(["duplicate", []]);
  checkRest(context, scene.hub.exchanges);
});

test("a fix that is reverted is said to be", async (context) => {
  const { run, report, decide, shows, loop } = await statusScene(context, {
    autonomy: { work: "auto", merge: "auto" },
  });
  const [number] = await report();
  await decide(number, "accept");
  await run();
  git(loop.dir, "revert", "--no-edit", "HEAD");
  await run();
  expect(await shows(number)).toEqual({ says: saying(/rolled back/), labels: ["hearsay: reopened"], state: "open" });
});

test("on Gitea, a person's rejection closes the issue, and reopening wins until the next", async (context) => {
  const { run, report, decide, shows, call, problemOf, ...scene } = await statusScene(context, { kind: "gitea" });
  const [number] = await report();
  const status = async () => (await call("cluster show", { cluster_id: await problemOf(number) })).status;
  await scene.comment("stranger", number, "It fails on my machine too.");
  await decide(number, "reject", { tell_reporter: "Ask @owner.\n/hearsay accept it" });
  await run();
  await run();
  expect([await shows(number), await status()]).toEqual([
    {
      says: saying(/rejected.*\n> Ask @\u200bowner\.\n> \/\u200bhearsay accept it$/s),
      labels: ["hearsay: rejected"],
      state: "closed",
    },
    "rejected",
  ]);
  expect((await scene.ownComments(number)).join()).not.toContain("Private");

  await decide(number, "defer");
  await run();
  expect(await shows(number)).toEqual({
    says: saying(/deferred[^\n]*$/),
    labels: ["hearsay: deferred"],
    state: "open",
  });
  await decide(number, "reject");
  await run();
  // No collection has seen it closed.
  await scene.reopen("writer", number);
  await run();
  expect([await shows(number), await status()]).toEqual([{ ...NOTHING, says: saying(/waiting for a/) }, "triaged"]);
  await decide(number, "reject");
  await run();
  expect((await shows(number)).state).toBe("closed");
});

test("an agent's rejection closes nothing, and its words wait for a person", async (context) => {
  const { run, report, decide, shows, call, comment } = await statusScene(context);
  const [number] = await report();
  await expect(decide(number, "accept", { tell_reporter: "Soon" })).rejects.toMatchObject({ field: "tell_reporter" });
  await decide(number, "reject", { tell_reporter: "Out of scope." }, AGENT);
  await run();
  await comment("admin", number, "/hearsay reply");
  await run();
  expect(await shows(number)).toEqual(NOTHING);
  await call("outbox approve", { all: true });
  await run();
  expect(await shows(number)).toMatchObject({ says: saying(/> Out of scope\.$/), state: "open" });
});

test("a duplicate is corrected when the merge is undone, and `close --as duplicate` joins the original", async (context) => {
  const { run, report, shows, call, problemOf } = await statusScene(context);
  const [first, second] = await report(REPORT, OTHER);
  const [cluster_id, other] = [await problemOf(first), await problemOf(second)];
  await call("cluster merge", { cluster_id, others: [other] });
  await run();
  await call("cluster undo", { cluster_id });
  await run();
  expect([await shows(first), await shows(second)]).toEqual([
    NOTHING,
    { ...NOTHING, says: saying(/^This is waiting/) },
  ]);
  await call("cluster close", { cluster_id: other, as: "duplicate", reason: "Of #1" });
  await run();
  expect([await shows(second), await problemOf(second)]).toMatchObject([
    { says: saying(/same as #1/), state: "duplicate" },
    cluster_id,
  ]);
});

test("labels take the project's names, a person's stay on, and one that a person removes stays off", async (context) => {
  const config = { tracker: { labels: { deferred: "later", needs_evidence: "Info", rejected: "off" }, close: false } };
  const { run, report, decide, shows, ...scene } = await statusScene(context, { config });
  const [number] = await report();
  await scene.addLabel("writer", number, "info");
  async function after(decision: string) {
    await decide(number, decision);
    await run();
    return (await shows(number)).labels;
  }
  expect([await after("investigate"), await after("defer")]).toEqual([["info"], ["info", "later"]]);
  await scene.removeLabel("writer", number, "later");
  await scene.removeLabel("writer", number, "info");
  await scene.deleteComment((await scene.comments(number))[0].id);
  expect(await scene.writesOf(run)).toEqual([]);
  expect([await after("investigate"), await after("defer")]).toEqual([[], []]);
  expect(await shows(number)).toMatchObject({ says: saying(/deferred/), state: "open" });
});

test("with `ask`, each update waits in the outbox, and only the latest can be sent", async (context) => {
  const { run, report, decide, shows, call, writesOf } = await statusScene(context, { autonomy: { tracker: "ask" } });
  const [number] = await report();
  await decide(number, "defer");
  expect((await call("run", { dry_run: true })).due).toMatchObject([
    { action: expect.stringMatching(/deferred".*\nThis is deferred/) },
  ]);
  expect(await writesOf(run)).toEqual([]);
  await decide(number, "reject");
  expect((await run()).waiting).toMatchObject([{ kind: "tracker" }]);
  const [stale, { outbox_id, effects }] = await call("outbox list", {});
  expect([stale.status, effects]).toEqual([
    "cancelled",
    ['add the label "hearsay: rejected"', "close the issue as not planned"],
  ]);
  await call("outbox edit", { outbox_id, body: "Not for us, sorry.\n\nAda" });
  await call("outbox approve", { all: true });
  await run();
  expect(await shows(number)).toMatchObject({ says: ["Not for us, sorry."], state: "not_planned" });

  await decide(number, "defer");
  await run();
  const file = join(folder(), "backup.gz");
  await call("backup", { file });
  await call("outbox cancel", { all: true });
  await call("restore", { file });
  expect([await writesOf(run), await call("outbox list", { open: true })]).toEqual([[], []]);
});

test("what was there before the switch is previewed, and left alone until it moves or is asked for", async (context) => {
  const { run, report, decide, shows, call, writesOf, configure, ...scene } = await statusScene(context, {
    autonomy: { tracker: "off" },
    isOld: true,
  });
  const [deferred] = await report(OTHER);
  await decide(deferred, "defer");
  expect(await call("tracker preview", {})).toMatchObject([{ issue: "acme/slugs#1", is_history: true }]);
  await expect(call("tracker backfill", { all: true })).rejects.toMatchObject({ code: "tracker_off" });
  const [first, second] = [await scene.openIssue(), await scene.openIssue()];
  configure({ autonomy: { tracker: "auto" } });
  let said = "";
  expect(await writesOf(async () => (said = JSON.stringify((await run()).steps)))).toEqual([]);
  expect(said).toContain("2 older issues");
  await decide(first, "investigate");
  await run();
  expect([await shows(deferred), await shows(second)]).toMatchObject([NOTHING, { says: saying(/#2.*evidence/s) }]);

  const [{ comment }] = await call("tracker backfill", { all: true });
  await run();
  expect([await scene.ownComments(deferred), await call("tracker preview", {})]).toEqual([
    [`${comment}\n\n<!-- hearsay:status -->`],
    [],
  ]);
});

test("a decision made with the switch on is no history, even before the first run", async (context) => {
  const { run, decide, shows, call, openIssue } = await statusScene(context, { isOld: true });
  const number = await openIssue({
    title: "切換語言後設定會消失",
    body: "錯誤：每次重新啟動之後，這個設定都會不見，請問該怎麼辦？",
  });
  await call("collect", {});
  await decide(number, "defer");
  await run();
  expect((await shows(number)).says).toEqual(["已暫緩，目前不會處理。"]);
});

test("an issue names no private one, and a security problem gets nothing new", async (context) => {
  const { run, report, decide, shows, call, loop, writesOf, problemOf, ...scene } = await statusScene(context);
  const hidden = {
    ...REPORT,
    source: "github",
    source_scope: "acme/secret",
    source_id: "77",
    created_at: "2020-01-01",
  };
  await loop.importRows([{ ...hidden, source_url: "https://example.test/acme/secret/issues/77" }]);
  const [number] = await report();
  expect([(await call("cluster list", {})).length, await shows(number)]).toEqual([1, NOTHING]);
  await decide(number, "defer");
  await run();
  expect((await shows(number)).says).toEqual(saying(/^This is deferred/));

  await scene.comment("stranger", number, VULNERABLE);
  await decide(number, "reject");
  expect([await writesOf(run), await call("tracker preview", {})]).toEqual([[], []]);
});

test("a contributor's pull request is named while it is open", async (context) => {
  const { run, report, shows, hub } = await statusScene(context);
  const [number] = await report();
  const pull = hub.add("issue", `Fixes #${number}`, { title: "Replace every space", isPull: true });
  await run();
  expect(await shows(number)).toMatchObject({ says: ["A fix is in pull request #2."], labels: ["hearsay: in review"] });
  hub.change(pull, { closed: true });
  await run();
  expect(await shows(number)).toEqual({ ...NOTHING, says: saying(/waiting for a/) });
});

test("a lock, a transfer, a rate limit and a lost answer lose nothing and double nothing", async (context) => {
  const { run, report, decide, shows, hub, writesOf, loop, call, ...scene } = await statusScene(context);
  const [locked, moved] = await report(REPORT, OTHER);
  await scene.lock(locked);
  hub.transfer(moved);
  hub.intercept = ({ method }) =>
    method === "POST" && failure(403, "Unable to create comment because issue is locked.");
  for (const number of [locked, moved]) await decide(number, "reject");
  expect(await run()).toMatchObject({ waiting: [{ why: expect.stringContaining("locked") }], retrying: [] });
  expect(await writesOf(run)).toEqual([]);

  hub.change(String(locked), { locked: false });
  hub.intercept = ({ method }) => method === "POST" && failure(429, "Secondary rate limit", { "retry-after": "3600" });
  expect((await run()).retrying).toMatchObject([{ failures: 0 }]);
  hub.intercept = undefined;
  for (const lost of ["POST /issues/1/comments", "POST /issues/1/labels", "PATCH /issues/1", ""]) {
    hub.loseAnswer = lost;
    await call("retry", {});
    await run();
  }
  expect(await shows(locked)).toEqual({
    says: saying(/rejected/),
    labels: ["hearsay: rejected"],
    state: "not_planned",
  });
  expect(await run()).toMatchObject({ problems: { rejected: 2 }, due: [], waiting: [], retrying: [], parked: [] });
});

const CHAT = {
  source: "discord",
  source_scope: "help",
  source_id: "5",
  author: "mei",
  kind: "bug_candidate",
  source_url: "https://chat.example.test/help/5",
  body: "The link is broken for long titles, it has a space in it and the page fails to load. @everyone fixes #9",
};

test("a problem from public chat gets one issue, and one link back", async (context) => {
  const options = {
    autonomy: { reply: "auto" },
    config: { labels: { bug: "bug" } },
    sender: [{}],
    isOld: true,
  };
  const { run, shows, call, loop, hub, ...scene } = await statusScene(context, options);
  await loop.importRows([{ ...CHAT, visibility: "public" }]);
  const [{ cluster_id }] = await call("cluster list", {});
  await call("triage", { cluster_id, decision: "accept", reason: "Real", acceptance: ["No space"] });
  hub.loseAnswer = "POST /issues";
  await run();
  expect((await scene.issue(1)).body).toMatch(/^Reported in \[Discord\]\(https:.*@\u200beveryone fixes #\u200b9/s);
  expect(await shows(1)).toMatchObject({ says: saying(/^This has been accepted/), labels: ["hearsay: accepted"] });
  await expect(call("tracker open", { cluster_id })).rejects.toMatchObject({ code: "has_issue" });

  await scene.addLabel("writer", 1, "bug");
  await run();
  expect(await call("cluster list", {})).toMatchObject([{ cluster_id, reports: 1, people: 1 }]);
  expect(loop.calls("sender").map(({ body }) => body)).toEqual(saying(/\/issues\/1$/));
  await expect(scene.issue(2)).rejects.toThrow();
});

test.for(["forgotten", "a security problem"])("an issue stops quoting a report that is %s", async (fate, context) => {
  const { run, call, loop, writesOf, ...scene } = await statusScene(context, { isOld: true });
  await loop.importRows([{ ...CHAT, visibility: "public" }]);
  const [{ cluster_id, signal_ids }] = await call("cluster list", {});
  await call("tracker open", { cluster_id });
  await run();
  expect((await scene.issue(1)).body).toContain("long titles");
  if (fate === "forgotten") await call("signal forget", { signal_ids });
  else await scene.comment("stranger", 1, VULNERABLE);
  expect(await writesOf(run)).toEqual([expect.stringMatching(/^PATCH .*issues\/1$/)]);
  expect(await writesOf(run)).toEqual([]);
  const stored = await call("signal show", { signal_id: (await scene.signalOf(1)).signal_id });
  expect(JSON.stringify([await scene.issue(1), stored.title, stored.revisions])).not.toContain("long titles");
});

test("a problem from private chat gets no issue, even when asked", async (context) => {
  const { run, call, loop, writesOf } = await statusScene(context);
  await loop.importRows([CHAT]);
  const [{ cluster_id }] = await call("cluster list", {});
  await call("triage", { cluster_id, decision: "accept", reason: "Real", acceptance: ["No space"] });
  await expect(call("tracker open", { cluster_id })).rejects.toMatchObject({ code: "not_public" });
  expect(await writesOf(run)).toEqual([]);
});
