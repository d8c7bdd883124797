import { readdirSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { perform, Session } from "../../src/operations/index.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { FORMATS, restoreFixture } from "./fixture.ts";

/** What people and agents said and decided. Indexes and scores may be rebuilt; these may not change. */
const RECORDS =
  `signals signal_revisions clusters moves decisions tasks attempts agent_runs patches trial_merges reviews
  waivers verifications outbox candidates`.split(/\s+/);
const DERIVED = ["needs_grouping", "similar", "rank"];

function readRecords(file: string) {
  const db = new DatabaseSync(file);
  try {
    expect(db.prepare("pragma integrity_check").all()).toEqual([{ integrity_check: "ok" }]);
    expect(db.prepare("pragma foreign_key_check").all()).toEqual([]);
    const kept = (row: object) => Object.fromEntries(Object.entries(row).filter(([key]) => !DERIVED.includes(key)));
    const rowsOf = (table: string) => db.prepare(`select * from ${table} order by 1, 2`).all().map(kept);
    return Object.fromEntries(RECORDS.map((table) => [table, rowsOf(table)]));
  } finally {
    db.close();
  }
}

test("the current format has a fixture", () => {
  const current = readdirSync(packageFile("src/store/migrations")).filter((name) => /^\d/.test(name)).length;
  expect(FORMATS, "run `npm run snapshots`").toContain(current);
});

test.for(FORMATS)("a store of format %i opens whole, and goes on working", async (format) => {
  const { dir, file } = restoreFixture(format);
  const before = readRecords(file);
  const session = new Session({ cwd: dir });
  onTestFinished(() => session.close());

  const signals = await perform(session, "signal list", {});
  expect(readRecords(file)).toMatchObject(before);
  expect(signals.length).toBeGreaterThanOrEqual(30);
  expect(signals).toHaveLength(before.signals?.length ?? 0);
  for (const { signal_id } of signals) await perform(session, "signal show", { signal_id });
  for (const { cluster_id } of await perform(session, "cluster list", {}))
    expect((await perform(session, "cluster show", { cluster_id })).signal_ids).not.toEqual([]);
  const tasks = [];
  for (const { task_id } of before.tasks ?? [])
    tasks.push(await perform(session, "task show", { task_id, diff: true }));
  expect(tasks).toContainEqual(expect.objectContaining({ proof: expect.objectContaining({ verdict: "pass" }) }));
  const sent = async () => (await perform(session, "outbox list", {})).filter(({ status }) => status === "sent");
  const told = await sent();
  expect(told).not.toEqual([]);
  expect((await perform(session, "overview", {})).funnel.signals).toBe(signals.length);

  const earlier = signals.find(({ title }) => /theme/i.test(title));
  const { signal_id } = await perform(session, "intake", {
    title: earlier?.title,
    body: earlier?.verbatim_excerpt ?? "",
  });
  const { steps } = await perform(session, "run", {});
  expect(steps.filter(({ result }) => result !== "done")).toEqual([]);
  const { similar } = await perform(session, "signal show", { signal_id });
  expect(similar.map(({ source_id }) => source_id)).toContain(earlier?.source_id);
  expect(await sent()).toEqual(told);

  // The run has screened the old signals again, which leaves alone what people decided.
  const after = readRecords(file);
  expect(steps.map(({ step }) => step)).toContain("screening");
  for (const table of ["decisions", "reviews", "waivers", "outbox"])
    expect(after[table]?.filter((row) => row.signal_id !== signal_id)).toMatchObject(before[table] ?? []);
  for (const { signal_id, cluster_id, status, pinned } of signals) {
    if (pinned || !["classified", "clustered", "closed"].includes(status))
      expect(await perform(session, "signal show", { signal_id })).toMatchObject({ cluster_id, pinned });
    if (cluster_id) await perform(session, "cluster show", { cluster_id });
  }
});
