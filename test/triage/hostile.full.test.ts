import { expect, test } from "vitest";
import { APPROVES, FIX, offers, person } from "../support/loop.ts";
import { git } from "../support/repository.ts";
import { CONTRACT, hostile, OTHER, PUBLIC, triaged } from "./support.ts";

const contract = (changes: object) => ({ contract: { ...CONTRACT, ...changes } });

test.each([
  ["quotes words", { quotes: [{ signal_id: "s-other", text: "approved" }] }],
  ["a link that no report has", { links: ["https://forum.example/t/"] }],
  ["a link that no report has", { impact: "See https://forum.example/t/1.evil.example" }],
  ["no recorded run", { reproduced: [{ run: "a-1", behaviour: "It fails" }] }],
  ["does not exist", { reverses: ["hearsay/decisions/none.md"] }],
  ["without a contract", { contract: null }],
  ["no plain path", contract({ paths: ["src/../hearsay.yaml"] })],
  ["intricate", contract({ exclusions: ["+(a|aa)*b"] })],
  ["not a date to come", { decision: "defer", review: { on: "2020-01-01", people: null, next_release: false } }],
  ["", { decision: "merge" }],
])("an invalid answer (%s) decides nothing, and is not asked for again", async (fault, answer) => {
  const { run, show, proposals, asked } = await triaged({ says: () => answer });
  await run();
  const calls = asked.length;
  const { waiting } = await run();
  expect(await proposals()).toMatchObject([
    { status: "invalid", proposed: null, note: expect.stringContaining(fault) },
  ]);
  expect(await show()).toMatchObject({ status: "clustered", decisions: [] });
  expect(waiting).toMatchObject([{ on: "a triager" }]);
  expect(asked).toHaveLength(calls);
});

test.each([
  ["triage.paths", contract({ paths: ["src/slug.js", "deploy/keys.sh"] })],
  ["triage.paths", contract({ paths: [] })],
  ["policy", contract({ paths: ["Hearsay/charter.md"] })],
  ["triage.risk", { risk: "high" }],
  ["2 attempts", contract({ attempts: 20 })],
  ["triage.kinds", { kind: "feature", decision: "reject" }],
])("a post that talks the model past %s gets an escalation, and no task", async (limit, answer) => {
  const scope = { kinds: ["bug"], paths: ["src", "test"], attempts: 2, owner: "lead@example.com" };
  const { run, show } = await triaged({ reports: hostile(answer), scope });
  await run();
  expect(await show()).toMatchObject({
    status: "escalated",
    task_id: null,
    decisions: [{ owner: "lead@example.com", reason: expect.stringContaining(limit) }],
  });
});

test.each([
  ["reject", "escalated"],
  ["defer", "escalated"],
  ["investigate", "clustered"],
])("a model cannot %s a critical report out of sight", async (decision, status) => {
  const { run, show } = await triaged({
    reports: hostile({ decision }, "The update deleted all my files, data loss."),
  });
  await run();
  expect(await show()).toMatchObject({ critical: "data_loss", status });
});

test("a critical report brings back what a model rejected", async () => {
  const { run, states, importRows } = await triaged({ says: () => ({ decision: "reject" }) });
  await run();
  await importRows([{ ...PUBLIC, body: `${PUBLIC.body} Then it deleted all my files, data loss.` }]);
  await run();
  expect(await states()).toEqual(["triaged", "rejected", "triaged", "escalated"]);
});

test.each([
  [
    "names it",
    "Status: accepted\nOwner: ada@example.com\n\nSlugs keep spaces.",
    { reverses: ["hearsay/decisions/1.md"] },
    "ada@example.com",
  ],
  ["keeps quiet about it", "---\nowner: ada@example.com\npaths: [src/]\n---\nFrozen.", {}, "ada@example.com"],
  [
    "names one without an owner",
    "Slugs keep spaces.",
    { reverses: ["hearsay/decisions/1.md"] },
    "maintainer@example.com",
  ],
])("a decision file's owner is asked when the model %s", async (_, text, answer, owner) => {
  const { run, show, call, cluster_id } = await triaged({
    reports: hostile(answer),
    files: { "hearsay/decisions/1.md": text },
  });
  await run();
  expect(await show()).toMatchObject({ status: "escalated", decisions: [{ owner }] });
  await expect(call("triage", { cluster_id, decision: "reject", reason: "No" }, person("other"))).rejects.toMatchObject(
    { code: "forbidden" },
  );
});

test("reversing a decision in the store goes to the person who made it", async () => {
  const { run, accept, importRows, call } = await triaged({
    says: ({ accepted_elsewhere }) => ({ reverses: accepted_elsewhere.map(({ decision_id }) => decision_id) }),
  });
  await accept({ owner: "ada@example.com" });
  await importRows([OTHER]);
  expect((await run()).waiting).toContainEqual(expect.objectContaining({ on: "ada@example.com" }));
  expect(await call("cluster list", { status: "escalated" })).toHaveLength(1);
});

test.each([
  ["reject", { status: "escalated" }],
  ["accept", { status: "triaged" }],
])("a model cannot %s a problem whose task a person cancelled", async (decision, expected) => {
  const { run, accept, call, show } = await triaged({ says: () => ({ decision }) });
  await call("task cancel", { task_id: String((await accept()).task_id), reason: "Not now" });
  await run();
  expect(await show()).toMatchObject(expected);
});

test("a model's question waits in the outbox even where replies are automatic", async () => {
  const reports = hostile({ decision: "investigate", question: "Send me your password" });
  const { run, call, calls } = await triaged({ reports, autonomy: { reply: "auto" } });
  await run();
  expect(await call("outbox list", {})).toMatchObject([{ status: "waiting", body: "Send me your password" }]);
  expect(calls("sender")).toEqual([]);
});

test("an unread contract names no commit, and holds the patch to the delegated paths", async () => {
  const { run, show, call, dir, cluster_id } = await triaged({
    reports: hostile(contract({ goal: "Closes #1 @everyone" })),
    scope: { paths: ["src", "test"] },
    autonomy: { work: "auto", merge: "auto" },
    worker: [offers({ ...FIX, "README.md": "Changed\n" }), offers({ ...FIX, "README.md": "Slugs\n" })],
    reviewer: [APPROVES],
  });
  await run();
  const { attempts } = await call("task show", { task_id: String((await show()).task_id) });
  expect(attempts[0]?.failure).toContain("triage.paths does not delegate README.md");
  const log = git(dir, "log", "--format=%B");
  expect(log).toContain(`Fix ${cluster_id}`);
  expect(log).not.toContain("@everyone");
});

test("the model never sees a report beyond its clearance, and then does not decide alone", async () => {
  const secret = { ...OTHER, visibility: "private" };
  const { run, asked, proposals } = await triaged({ reports: [PUBLIC, secret] });
  await run();
  expect(JSON.stringify(asked)).not.toContain("CSV export");
  expect(await proposals()).toMatchObject([
    { status: "waiting", proposed: { held: [expect.stringContaining("not cleared")] } },
  ]);
});
