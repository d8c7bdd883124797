import type { State } from "../../core/lifecycle.ts";
import { prepared } from "../prepared.ts";
import type { Db } from "../schema.ts";
import type { Scope, Thread } from "./read.ts";

// Grouping asks these for nearly every signal of an import, so they are prepared statements.

/** A signal with its problem's id and status. There is no row for one that is in no problem. */
export const findPlacedSignal = prepared((db, { signal_id }: { signal_id: string }) =>
  db
    .selectFrom("signals")
    .innerJoin("clusters", "clusters.cluster_id", "signals.cluster_id")
    .select(["signals.title", "verbatim_excerpt", "signals.kind", "signals.confidence", "cluster_reason"])
    .select(["clusters.cluster_id", "clusters.status"])
    .where("signal_id", "=", signal_id),
);

const clusterInScope = (db: Db, { source, source_scope }: Scope) =>
  db
    .selectFrom("signals")
    .innerJoin("clusters", "clusters.cluster_id", "signals.cluster_id")
    .select(["clusters.cluster_id", "clusters.status"])
    .where("source", "=", source)
    .where("source_scope", "=", source_scope)
    .limit(1);

/** The problem of the post that opened the thread. */
export const findOpenerCluster = prepared((db, thread: Thread) =>
  clusterInScope(db, thread).where("source_id", "=", thread.thread),
);

/** The problem of any post in the thread. */
export const findThreadCluster = prepared((db, thread: Thread) =>
  clusterInScope(db, thread).where("thread", "=", thread.thread),
);

/** The same, among the problems that are in none of these states. */
export function findThreadClusterExcept(
  db: Db,
  thread: Thread,
  states: readonly State[],
): Promise<{ cluster_id: string } | undefined> {
  return clusterInScope(db, thread)
    .where("thread", "=", thread.thread)
    .where("clusters.status", "not in", states)
    .executeTakeFirst();
}
