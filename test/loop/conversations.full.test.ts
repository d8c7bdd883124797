import { expect, test } from "vitest";
import { REPORT, verifiedTask } from "../support/loop.ts";

const [CHANNEL, OPENER, ANSWER] = ["1400000000000000001", "1400000000000000002", "1400000000000000003"];
const message = { ...REPORT, source: "discord", thread: OPENER, environment: { app_version: "0.9.0" } };
const opener = { ...message, source_scope: CHANNEL, source_id: OPENER, created_at: "2026-10-01T09:00:00Z" };
const answer = { ...message, source_scope: OPENER, source_id: ANSWER, created_at: "2026-10-01T10:00:00Z" };

test("a Discord conversation has one draft, when its opener comes late", async () => {
  const { call, run, importRows, cluster_id } = await verifiedTask({ reports: [answer] });
  await importRows([opener]);
  for (const other of await call("cluster list", {}))
    if (other.cluster_id !== cluster_id) await call("cluster merge", { cluster_id, others: [other.cluster_id] });
  await run();
  expect((await call("cluster show", { cluster_id })).reports).toBe(2);
  expect(await call("outbox list", {})).toHaveLength(1);
});

test("a Discord conversation is told once, although the report that was answered has left the problem", async () => {
  const { call, run, calls, cluster_id } = await verifiedTask({ reports: [opener, answer, REPORT] });
  const { signal_id } = (await call("signal list", {})).find(({ source_id }) => source_id === OPENER);
  const { outbox_id } = (await call("outbox list", {})).find((draft) => draft.signal_id === signal_id);
  await call("outbox approve", { outbox_ids: [outbox_id] });
  await run();
  expect(calls("sender")).toHaveLength(1);
  await call("cluster split", { cluster_id, signal_ids: [signal_id] });
  await run();
  expect(await call("outbox list", {})).toHaveLength(2);
});

test("a Discord conversation hears once that it is already fixed, when its opener comes late", async () => {
  const { call, run, importRows } = await verifiedTask({ config: { autonomy: { work: "auto", reply: "auto" } } });
  for (const row of [answer, opener]) {
    await importRows([row]);
    await run();
    expect(await call("outbox list", { status: "waiting" })).toHaveLength(1);
  }
});
