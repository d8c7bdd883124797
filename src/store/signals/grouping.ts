import type { Signal } from "../../core/records/signal.ts";
import type { Db } from "../schema.ts";

/** Has grouping look again at the other messages in this signal's thread that were observed at or after `since`. */
export async function queueThreadForGrouping(tx: Db, signal: Signal, since: string): Promise<void> {
  const { signal_id, source, source_scope, thread } = signal;
  await tx
    .updateTable("signals")
    .set({ needs_grouping: true })
    .where((where) => where.and({ source, source_scope, thread }))
    .where("signal_id", "<>", signal_id)
    .where("observed_at", ">=", since)
    .execute();
}
