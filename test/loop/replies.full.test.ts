import { expect, test } from "vitest";
import { REPORT, verifiedTask } from "../support/loop.ts";

const AUTO = { autonomy: { work: "auto", reply: "auto" } };
const CHINESE = {
  ...REPORT,
  source_id: "2",
  author: "user-b",
  title: "",
  body: "標題有三個字的時候，連結會壞掉，網頁無法開啟",
};

test("each thread hears once, after approval, in its language, and then the problem closes", async () => {
  const sameThread = { ...REPORT, source_id: "3", thread: "1", author: "user-c" };
  const staff = { ...REPORT, source_id: "4", author_role: "staff" };
  const { call, run, calls, states } = await verifiedTask({ reports: [REPORT, CHINESE, sameThread, staff] });
  expect(calls("sender")).toEqual([]);
  await call("outbox approve", { all: true });
  await run();
  await run();
  const sent = Object.fromEntries(calls("sender").map(({ source_id, body }) => [source_id, body]));
  expect(calls("sender")).toHaveLength(2);
  expect(sent).toEqual({
    1: expect.stringContaining("fixed in v1.0.1"),
    2: expect.stringContaining("已在 v1.0.1 修正"),
  });
  expect((await states()).slice(-5)).toEqual(["released", "verified", "notification_pending", "notified", "closed"]);
});

test("a failed reply is retried later, without repeating the one that went out", async () => {
  const sender = [{}, { code: "process.exit(1)" }, {}];
  const { run, calls, task, clock } = await verifiedTask({ reports: [REPORT, CHINESE], sender, config: AUTO });
  expect((await task()).status).toBe("notification_failed");
  clock.jump(60_000);
  await run();
  const [first, failed, retried, ...more] = calls("sender").map(({ idempotency_key }) => idempotency_key);
  expect([retried, more]).toEqual([failed, []]);
  expect(first).not.toBe(failed);
  expect((await task()).status).toBe("closed");
});

test("a reply whose fate is unknown is held, even from --all, until a person settles it", async () => {
  const sender = [{ code: 'process.kill(process.pid, "SIGKILL")' }];
  const { call, run, calls, task, clock } = await verifiedTask({ sender, config: AUTO });
  await call("outbox approve", { all: true });
  clock.jump(86_400_000);
  await run();
  const [{ outbox_id, status }] = await call("outbox list", {});
  expect([status, calls("sender").length]).toEqual(["held", 1]);
  await call("outbox mark-sent", { outbox_ids: [outbox_id] });
  await run();
  expect((await task()).status).toBe("closed");
  await expect(call("outbox approve", { outbox_ids: [outbox_id] })).rejects.toMatchObject({ code: "illegal_move" });
});

test("with no reply command, a person edits the draft, sends it and marks it", async () => {
  const { call, run, task } = await verifiedTask({ sender: null });
  const [{ outbox_id }] = await call("outbox approve", { all: true });
  expect(await call("outbox edit", { outbox_id, body: "Fixed!" })).toMatchObject({ status: "waiting", by_hand: true });
  await call("outbox mark-sent", { outbox_ids: [outbox_id] });
  await run();
  expect((await task()).status).toBe("closed");
});

test("reopening withdraws unsent replies, and allows a new task", async () => {
  const { call, run, calls, cluster_id, accept, task_id } = await verifiedTask();
  await call("outbox approve", { all: true });
  await call("cluster reopen", { cluster_id, reason: "It is back" });
  await run();
  expect(calls("sender")).toEqual([]);
  expect((await accept()).task_id).not.toBe(task_id);
});

test("with replies off, a verified problem just closes", async () => {
  const { call, states } = await verifiedTask({ config: { autonomy: { work: "auto", reply: "off" } } });
  expect((await states()).slice(-2)).toEqual(["verified", "closed"]);
  expect(await call("outbox list", {})).toEqual([]);
});
