import { sql } from "kysely";
import type { State } from "../../core/lifecycle.ts";
import type { Cluster, Move } from "../../core/records/cluster.ts";
import type { Decision } from "../../core/records/decision.ts";
import type { Signal, Similar } from "../../core/records/signal.ts";
import { clusterFamily, getCluster, inboxClusters, rankedClusters } from "../../store/clusters.ts";
import type { Regrouping } from "../../store/migrations/003-grouping.ts";
import { historyOf } from "../../store/moves.ts";
import { signalsOf } from "../../store/signals.ts";
import type { Store } from "../../store/store.ts";
import type { Db } from "../../store/tables.ts";
import { findRecurrences } from "../common/recurrences.ts";
import { chunks } from "./chunks.ts";
import { whyOf } from "./facts.ts";

const MOST_MATCHES = 5;
const LEAST_SUGGESTED_SCORE = 0.1;

export type ListedCluster = Cluster & { signal_ids: string[] };
export type InboxEntry = ListedCluster & { why: string };
/** Another problem that may be the same, by way of its signal that is most like one of ours. */
export type SuggestedMatch = Pick<Cluster, "cluster_id" | "status" | "title"> & Similar;

export interface ClusterDetail extends InboxEntry {
  signals: Signal[];
  matches: SuggestedMatch[];
  history: Move[];
  regroupings: Regrouping[];
  decisions: Decision[];
  task_ids: string[];
}

export interface ClusterFilter {
  status?: State | undefined;
  /** Words that one of its signals has to hold, all of them. */
  search?: string | undefined;
  limit?: number | undefined;
}

export async function inbox(store: Store, limit: number): Promise<InboxEntry[]> {
  const entries: InboxEntry[] = [];
  for (const cluster of await inboxClusters(store.db).limit(limit).execute()) {
    entries.push(await entryOf(store, cluster, await signalsOf(store.db, cluster.cluster_id)));
  }
  return entries;
}

export async function listClusters(db: Db, { status, search, limit }: ClusterFilter): Promise<ListedCluster[]> {
  let query = rankedClusters(db);
  if (status) query = query.where("status", "=", status);
  if (limit) query = query.limit(limit);
  if (search) {
    let found = db.selectFrom("signals").select("signals.cluster_id");
    for (const word of search.split(/\s+/)) {
      const pattern = `%${word.replace(/[!%_]/g, "!$&")}%`;
      found = found.where(
        sql<boolean>`lower(signals.title || ' ' || verbatim_excerpt) like lower(${pattern}) escape '!'`,
      );
    }
    query = query.where("cluster_id", "in", found);
  }

  const clusters = (await query.execute()).map((cluster): ListedCluster => ({ ...cluster, signal_ids: [] }));
  const byId = new Map<string | null, ListedCluster>(clusters.map((cluster) => [cluster.cluster_id, cluster]));
  for (const ids of chunks([...byId.keys()])) {
    const members = await db
      .selectFrom("signals")
      .select(["cluster_id", "signal_id"])
      .where("cluster_id", "in", ids)
      .orderBy("created_at")
      .orderBy("source_id")
      .execute();
    for (const { cluster_id, signal_id } of members) byId.get(cluster_id)?.signal_ids.push(signal_id);
  }
  return clusters;
}

export async function showCluster(store: Store, id: string): Promise<ClusterDetail> {
  const { db } = store;
  const cluster = await getCluster(db, id);
  const family = await clusterFamily(db, cluster.cluster_id);
  const signals = await signalsOf(db, cluster.cluster_id);
  const decisions = await db
    .selectFrom("decisions")
    .selectAll()
    .where("cluster_id", "in", family)
    .orderBy("sequence")
    .execute();
  const tasks = await db
    .selectFrom("tasks")
    .select("task_id")
    .where("cluster_id", "in", family)
    .orderBy("created_at")
    .execute();
  const regroupings = await db
    .selectFrom("regroupings")
    .select(["action", "from_cluster", "to_cluster", "evidence", "actor", "at", "reason"])
    .where((row) => row.or([row("from_cluster", "in", family), row("to_cluster", "in", family)]))
    .orderBy("sequence")
    .execute();
  return {
    ...(await entryOf(store, cluster, signals)),
    signals,
    matches: await suggestedMatches(db, signals),
    history: await historyOf(db, cluster.cluster_id),
    regroupings,
    decisions: decisions.map(({ sequence: _, ...decision }) => decision),
    task_ids: tasks.map((task) => task.task_id),
  };
}

async function entryOf(store: Store, cluster: Cluster, signals: Signal[]): Promise<InboxEntry> {
  const recurrences = await findRecurrences(store.db, cluster.cluster_id);
  const why = [whyOf(signals, store.now()), ...recurrences.map((recurrence) => recurrence.why)].join("; ");
  return { ...cluster, signal_ids: signals.map((signal) => signal.signal_id), why };
}

async function suggestedMatches(db: Db, signals: Signal[]): Promise<SuggestedMatch[]> {
  const seen = new Set(signals.map((signal) => signal.signal_id));
  const matches = new Map<string, SuggestedMatch>();
  for (const similar of signals.flatMap((signal) => signal.similar).sort((a, b) => b.score - a.score)) {
    if (matches.size === MOST_MATCHES || similar.score < LEAST_SUGGESTED_SCORE) break;
    if (seen.has(similar.signal_id)) continue;
    seen.add(similar.signal_id);
    const other = await db
      .selectFrom("signals")
      .innerJoin("clusters", "clusters.cluster_id", "signals.cluster_id")
      .select(["clusters.cluster_id", "clusters.status", "clusters.title"])
      .where("signal_id", "=", similar.signal_id)
      .executeTakeFirst();
    if (other && !matches.has(other.cluster_id)) matches.set(other.cluster_id, { ...other, ...similar });
  }
  return [...matches.values()];
}
