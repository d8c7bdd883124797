import { expect, test } from "vitest";
import { closeCluster } from "../../src/stages/grouping/close-and-reopen.ts";
import { FIXED, REPORT, reportedProblem, verifiedTask } from "../support/loop.ts";
import { commit, git, write } from "../support/repository.ts";

const AUTO = { autonomy: { work: "auto", reply: "auto" } };

type Loop = Awaited<ReturnType<typeof reportedProblem>>;

async function say(loop: Loop, source_id: string, body: string, more = {}) {
  loop.clock.jump(60_000);
  const row = { ...REPORT, source_id, thread: "1", title: "", body, created_at: loop.clock().toISOString() };
  await loop.importRows([{ ...row, ...more }]);
}

/** The ids of the answers to which `status` leads. */
async function unread({ call }: Loop) {
  const ids: string[] = [];
  for (const { subject, step } of (await call("status", {})).waiting) {
    if (step !== "follow-up") continue;
    const { unread_answers } = await call("cluster show", { cluster_id: subject });
    ids.push(...unread_answers.map(({ source_id }) => source_id));
  }
  return ids.sort();
}

/** The problem has asked its reporter a question. */
async function asked(report: object = REPORT) {
  const loop = await reportedProblem({ config: { autonomy: { work: "off", reply: "auto" } }, reports: [report] });
  await loop.call("triage", { cluster_id: loop.cluster_id, decision: "investigate", reason: "Vague" });
  await loop.run();
  return loop;
}

test("whatever is not thanks waits until a person dismisses it, and again after an edit", async () => {
  const loop = await verifiedTask({ config: AUTO });
  const { call, cluster_id } = loop;
  await say(loop, "thanks", "Thanks, works now! 🎉");
  await say(loop, "copy", loop.calls("sender")[0].body, { author: "maintainer" });
  expect([await unread(loop), await call("inbox", {})]).toEqual([[], []]);

  await say(loop, "a", "I updated and get 1000 kV");
  await say(loop, "b", "lol", { source_state: "closed" });
  await say(loop, "c", "Try clearing the cache", { author: "user-b", author_role: "helper" });
  await say(loop, "d", "Hm", { created_at: loop.clock().toISOString().slice(0, 10) });
  await loop.run();
  expect(await unread(loop)).toEqual(["a", "b", "c", "d"]);
  const { waiting } = await call("status", {});
  expect(waiting).toMatchObject([{ why: expect.stringContaining(`hearsay cluster mark-read ${cluster_id}`) }]);
  expect(waiting[0].why).not.toContain("broken");

  expect((await call("cluster mark-read", { cluster_id })).answers).toHaveLength(4);
  await say(loop, "a", "I updated and get 1000 kV", { labels: ["seen"] });
  expect(await unread(loop)).toEqual([]);

  await say(loop, "e", "試了新版本，結果沒有變化");
  await say(loop, "a", "I updated and get 2000 kV");
  await say(loop, "thanks", "Thanks, but…");
  await loop.importRows([{ ...REPORT, body: `${REPORT.body}\n\nEdit: 1.0.1 does the same.` }]);
  expect(await unread(loop)).toEqual(["1", "a", "e", "thanks"]);

  await say(loop, "thanks", "Thanks!");
  const erased = (await call("signal list", {})).filter(({ source_id }) => source_id === "e");
  await call("signal forget", { signal_ids: erased.map(({ signal_id }) => signal_id) });
  expect(await unread(loop)).toEqual(["1", "a"]);
  await call("cluster reopen", { cluster_id, reason: "It is back" });
  expect(await unread(loop)).toEqual([]);

  await loop.accept();
  await say(loop, "f", "Still broken");
  expect(await unread(loop)).toEqual(["f"]);
});

test.each(["I updated and get 1000 kV", "Still broken"])("%j is shown after its release is deleted", async (body) => {
  const loop = await verifiedTask();
  await loop.call("outbox approve", { all: true });
  await loop.run();
  git(loop.dir, "tag", "--delete", "v1.0.1");
  await loop.run();
  await say(loop, "a", body);
  await loop.run();
  expect(await unread(loop)).toEqual(["a"]);
});

test("an answer is shown while its task awaits another release, and after that is told", async () => {
  const loop = await verifiedTask({ reports: [REPORT, { ...REPORT, source_id: "2", author: "user-b" }] });
  const [first] = await loop.call("outbox list", {});
  const { thread } = await loop.call("signal show", { signal_id: first.signal_id });
  await loop.call("outbox mark-sent", { outbox_ids: [first.outbox_id] });
  git(loop.dir, "tag", "--delete", "v1.0.1");
  await loop.run();
  expect((await loop.states()).at(-1)).toBe("release_ready");
  await say(loop, "a", "There is no such version", { thread });
  expect(await unread(loop)).toEqual(["a"]);

  git(loop.dir, "tag", "v1.0.2");
  await loop.run();
  await loop.call("outbox approve", { all: true });
  await loop.run();
  expect([(await loop.states()).at(-1), await unread(loop)]).toEqual(["closed", ["a"]]);
});

test("an answer to the reply of an attested fix is shown", async () => {
  const loop = await reportedProblem({ worker: null, reviewer: null });
  const { cluster_id, dir } = loop;
  await loop.call("task link", { cluster_id, commit: commit(dir, { "src/slug.js": FIXED }) });
  git(dir, "tag", "v1.0.1");
  await loop.run();
  await loop.call("task attest", { task_id: cluster_id, reason: "Tried it" });
  await loop.run();
  await loop.call("outbox approve", { all: true });
  await loop.run();
  await say(loop, "a", "I updated and get 1000 kV");
  await loop.run();
  expect(await unread(loop)).toEqual(["a"]);
});

test("an answer to a question stays with its problem, and waits whatever an agent decides", async () => {
  const loop = await asked();
  const { cluster_id } = loop;
  await say(loop, "a", "1.0.0 on Linux");
  await loop.run();
  loop.clock.jump(1000);
  const agent = { id: "agent:triager", roles: ["triager"] as const };
  await closeCluster(await loop.session().project(), agent, cluster_id, { as: "obsolete", reason: "No" });
  expect(await unread(loop)).toEqual(["a"]);

  await loop.call("cluster reopen", { cluster_id, reason: "Not obsolete" });
  await loop.accept();
  await say(loop, "b", "Here is the log: https://example.com/log");
  expect((await loop.call("cluster show", { cluster_id })).unread_answers).toMatchObject([{ source_id: "b" }]);
});

test("in chat, an answer may be the next message, in a thread of its own, or only a picture", async () => {
  const chat = { source: "discord", source_scope: "50" };
  const loop = await asked({ ...REPORT, ...chat });
  await say(loop, "2", "anyone up for lunch", { ...chat, thread: "2", author: "user-b" });
  await say(loop, "3", "nope", { ...chat, thread: "3" });
  await say(loop, "4", "the blue one", { ...chat, source_scope: "1", author: "user-c" });
  loop.clock.jump(3_600_000);
  await say(loop, "5", "good morning", { ...chat, thread: "5" });
  const picture = (id: string, more = {}) => ({
    id,
    content: "",
    timestamp: loop.clock().toISOString(),
    timestampEdited: null,
    author: { name: "user-d" },
    attachments: [{ url: "https://cdn.example/shot.png" }],
    ...more,
  });
  const messages = [picture("6", { type: "Reply", reference: { messageId: "1" } }), picture("7")];
  write(loop.dir, { "chat.json": JSON.stringify({ guild: { id: "9" }, channel: { id: "50" }, messages }) });
  expect(await loop.call("import", { files: ["chat.json"] })).toMatchObject({ created: 2, skipped: 0 });
  expect(await unread(loop)).toEqual(["3", "4", "6"]);
});
