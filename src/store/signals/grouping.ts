import type { Signal, Similar } from "../../core/records/signal.ts";
import { chunks } from "../chunks.ts";
import { prepared } from "../prepared.ts";
import type { Db } from "../schema.ts";
import { queueIssuesOf } from "../tracker-queue.ts";
import { insertIfNew } from "../writing.ts";
import { threadMatch } from "./read.ts";

type GroupedSignal = Pick<
  Signal,
  "signal_id" | "status" | "similar" | "cluster_id" | "cluster_reason" | "relevance" | "historical"
>;

/** Stores where grouping has put a signal and what it is like, and takes it off grouping's queue. */
export const saveGrouping = prepared((db, { signal_id, ...grouped }: GroupedSignal) =>
  db
    .updateTable("signals")
    .set({ ...grouped, needs_grouping: false })
    .where("signal_id", "=", signal_id),
);

export async function saveSimilar(tx: Db, signal_id: string, similar: Similar[]): Promise<void> {
  await tx.updateTable("signals").set({ similar }).where("signal_id", "=", signal_id).execute();
}

/** Moves signals into a problem and pins them there, so that grouping never takes them out. */
export async function assignSignalsToCluster(
  tx: Db,
  signal_ids: string[],
  cluster_id: string,
  cluster_reason: string,
): Promise<void> {
  await tx
    .updateTable("signals")
    .set({ cluster_id, pinned: true, cluster_reason })
    .where("signal_id", "in", signal_ids)
    .execute();
}

export async function unpinSignals(tx: Db, signal_ids: string[]): Promise<void> {
  for (const some of chunks(signal_ids))
    await tx.updateTable("signals").set({ pinned: false }).where("signal_id", "in", some).execute();
}

/** Call when signals leave a problem. Its records may quote them, so reading those still takes their clearance. */
export async function recordLeaving(tx: Db, cluster_id: string, signal_ids: readonly string[]): Promise<void> {
  const members = signal_ids.map((signal_id) => ({ cluster_id, signal_id }));
  await insertIfNew(tx, "former_members", members);
  await queueIssuesOf(tx, { cluster_id });
}

const queue = (tx: Db) => tx.updateTable("signals").set({ needs_grouping: true });

/** Queues any one of the problem's signals, which is enough for grouping to derive the problem's facts again. */
export async function queueClusterForGrouping(tx: Db, cluster_id: string): Promise<void> {
  const one = tx.selectFrom("signals").select("signal_id").where("cluster_id", "=", cluster_id).limit(1);
  await queue(tx).where("signal_id", "in", one).execute();
}

/** Queues the other messages in this signal's thread that were observed at or after `since`. */
export async function queueThreadForGrouping(tx: Db, signal: Signal, since: string): Promise<void> {
  await queue(tx)
    .where((where) => where.and(threadMatch(signal)))
    .where("signal_id", "<>", signal.signal_id)
    .where("observed_at", ">=", since)
    .execute();
}

/** Queues the chat messages that follow up a statement, which go where it goes. */
export async function queueFollowersForGrouping(tx: Db, statement_id: string): Promise<void> {
  await queue(tx).where("statement_id", "=", statement_id).execute();
}
