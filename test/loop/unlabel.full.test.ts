import { expect, test } from "vitest";
import { REPORT, verifiedTask } from "../support/loop.ts";

test.each([
  ["grouped", REPORT],
  ["pinned", { ...REPORT, cluster_id: "c-imported" }],
])("undoing noise on a %s report revives the task and the reply that a run ended in between", async (_, report) => {
  const { call, calls, run, task } = await verifiedTask({ reports: [report] });
  const [{ signal_id }] = await call("signal list", {});
  const replies = await call("outbox list", {});
  await call("signal label", { signal_id, relevance: "irrelevant" });
  await run();
  expect((await task()).status).toBe("closed");

  await call("signal unlabel", { signal_id });
  expect(await task()).toMatchObject({ status: "notification_pending", ended_at: null });
  expect(await call("outbox list", {})).toEqual(replies);
  await call("outbox approve", { all: true });
  await run();
  expect([calls("sender").length, (await task()).status]).toEqual([1, "closed"]);
});
