import { byScope } from "../../domain/reports/scopes.ts";
import type { Db, SignalRow } from "../../store/schema.ts";

/** The comments of a thread that was closed when first seen are history too, whichever of them came first. */
export async function extendHistory(tx: Db, created: readonly SignalRow[]): Promise<void> {
  const affected = created.filter((row) => (row.thread === row.source_id) === row.historical);
  for (const rows of byScope(affected)) {
    const { source, source_scope } = rows[0];
    const closedThreads = tx
      .selectFrom("signals")
      .select("source_id")
      .where((where) => where.and({ source, source_scope, historical: true }))
      .where("source_id", "in", [...new Set(rows.map((row) => row.thread))]);
    await tx
      .updateTable("signals")
      .set({ historical: true, needs_grouping: true })
      .where((where) => where.and({ source, source_scope, historical: false }))
      .where("thread", "in", closedThreads)
      .execute();
  }
}

/** A thread that is open again is no longer history. */
export async function reviveThread(tx: Db, { source, source_scope, source_id }: SignalRow): Promise<void> {
  await tx
    .updateTable("signals")
    .set({ historical: false, needs_grouping: true })
    .where((where) => where.and({ source, source_scope, thread: source_id, historical: true }))
    .execute();
}
