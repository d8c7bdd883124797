import { expect, test } from "vitest";
import { REPORT, verifiedTask } from "../support/loop.ts";

test.each([
  ["grouped", REPORT],
  ["pinned", { ...REPORT, cluster_id: "c-imported" }],
])("undoing noise on a %s report revives the task, and its reply is a fresh draft", async (_, report) => {
  const { call, calls, run, task } = await verifiedTask({ reports: [report] });
  const [{ signal_id }] = await call("signal list", {});
  const [{ outbox_id, body }] = await call("outbox list", {});
  await call("outbox approve", { all: true });
  await call("signal label", { signal_id, relevance: "irrelevant" });
  await call("outbox edit", { outbox_id, body: "Nobody approved this." });
  await run();
  expect((await task()).status).toBe("closed");

  await call("signal unlabel", { signal_id });
  expect(await task()).toMatchObject({ status: "notification_pending", ended_at: null });
  await run();
  expect(await call("outbox list", {})).toMatchObject([{ outbox_id, body, status: "waiting", approved_by: null }]);
  expect(calls("sender")).toEqual([]);
  await call("outbox approve", { all: true });
  await run();
  expect([calls("sender").length, (await task()).status]).toEqual([1, "closed"]);
});

test("a report that returns through a merge does not revive the survivor's task", async () => {
  const { call, calls, importRows, run, task } = await verifiedTask();
  const { cluster_id } = await task();
  const body = "Exporting invoices fails with an error and gives an empty spreadsheet";
  await importRows([{ ...REPORT, source_id: "2", author: "user-b", title: "Empty export", body }]);
  const other = (await call("signal list", {})).find(({ source_id }) => source_id === "2");
  const signal_id = String(other?.signal_id);
  await call("signal label", { signal_id, relevance: "irrelevant" });
  await call("outbox approve", { all: true });
  await run();
  await call("cluster merge", { cluster_id, others: [String(other?.cluster_id)] });

  expect(await call("signal unlabel", { signal_id })).toMatchObject({ cluster_id, status: "closed" });
  await run();
  expect(calls("sender")).toHaveLength(1);
});
