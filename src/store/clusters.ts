import { type SelectQueryBuilder, sql } from "kysely";
import { INBOX_STATES } from "../core/lifecycle.ts";
import type { Cluster } from "../core/records/cluster.ts";
import type { Signal } from "../core/records/signal.ts";
import { newId } from "../system/ids.ts";
import { prepared } from "./prepared.ts";
import { resolveId } from "./resolve-id.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";
import { insertIfNew, updateRows } from "./writing.ts";

/** 0 for a problem in the inbox, else 1. It binds no parameter, to match the index `clusters_by_attention`. */
const INBOX_FIRST = sql<number>`(case when status in (${sql.join(INBOX_STATES.map((state) => sql.lit(state)))})
  and (reports > 0 or status <> 'clustered') then 0 else 1 end)`;

export type ClusterQuery = SelectQueryBuilder<Tables, "clusters", Cluster>;

/** Every unmerged cluster: those in the inbox first, each part by rank. */
export function rankedClusters(db: Db): ClusterQuery {
  return rowsWhere(db, "clusters", { merged_into: null })
    .selectAll()
    .orderBy(INBOX_FIRST)
    .orderBy("rank", "desc")
    .orderBy("cluster_id");
}

/** The clusters that wait for a decision, by rank. One that nobody has reported or acted on is left out. */
export function inboxClusters(db: Db): ClusterQuery {
  return rankedClusters(db).where(INBOX_FIRST, "=", 0).clearOrderBy().orderBy("rank", "desc").orderBy("cluster_id");
}

/** The unmerged clusters with a live report that are about security, lost data or money, by rank. */
export function criticalClusters(db: Db): ClusterQuery {
  // Spelt so that only the index `clusters_critical` fits.
  const isLive = sql<boolean>`coalesce(merged_into, '') = '' and reports > 0`;
  return db.selectFrom("clusters").selectAll().where("critical", "is not", null).where(isLive).orderBy("rank", "desc");
}

/** The cluster that `id` names today: the id of a merged cluster leads to the one that it joined. */
export async function getCluster(db: Db, id: string): Promise<Cluster> {
  const cluster_id = await resolveId(db, "clusters", id);
  const cluster = await rowsWhere(db, "clusters", { cluster_id }).selectAll().executeTakeFirstOrThrow();
  return cluster.merged_into ? getCluster(db, cluster.merged_into) : cluster;
}

/** A cluster's id, with those of every cluster that is merged into it. */
export async function clusterFamily(db: Db, cluster_id: string): Promise<string[]> {
  const family = [cluster_id];
  for (const id of family) {
    const merged = await db.selectFrom("clusters").select("cluster_id").where("merged_into", "=", id).execute();
    family.push(...merged.map((row) => row.cluster_id));
  }
  return family;
}

/** What a problem's signals say of it. Grouping derives these again whenever one of the signals changes. */
export type ClusterFacts = Omit<Cluster, "cluster_id" | "status" | "task_id" | "merged_into" | "created_at">;

const insertCluster = prepared((db, row: Cluster) => db.insertInto("clusters").values(row));

/** Returns the id of a new problem, into which the caller then puts the signals that `facts` came from. */
export async function addCluster(tx: Db, facts: ClusterFacts, created_at: string): Promise<string> {
  const cluster_id = newId("c");
  await insertCluster(tx, { cluster_id, status: "clustered", task_id: null, merged_into: null, created_at, ...facts });
  return cluster_id;
}

/** Creates the problem that an imported record names, unless it exists. Its facts are stand-ins until grouping runs. */
export async function addImportedCluster(tx: Db, cluster_id: string, first: Signal, created_at: string): Promise<void> {
  const { title, kind, created_at: seen } = first;
  const facts = { title, kind, reports: 0, people: 0, first_seen: seen, last_seen: seen, rank: 0 };
  await insertIfNew(tx, "clusters", { cluster_id, status: "clustered", created_at, audience: "private", ...facts });
}

export async function saveClusterFacts(tx: Db, cluster_id: string, facts: Partial<ClusterFacts>): Promise<void> {
  await tx.updateTable("clusters").set(facts).where("cluster_id", "=", cluster_id).execute();
}

/** Makes the problem's id lead to `merged_into`. With null, it is a problem of its own again. */
export async function setMergedInto(tx: Db, cluster_id: string, merged_into: string | null): Promise<void> {
  await tx.updateTable("clusters").set({ merged_into }).where("cluster_id", "=", cluster_id).execute();
}

/**
 * Deletes a problem that only `signal_id` has ever been in, unless anyone or any step has worked on
 * it.
 */
export async function dropUntouchedCluster(tx: Db, cluster_id: string, signal_id: string): Promise<void> {
  const members = ["signals", "former_members"];
  const traces = [
    ...members.map((table) => sql`${sql.table(table)} where cluster_id = ${cluster_id} and signal_id <> ${signal_id}`),
    ...(["decisions", "proposals", "agent_runs", "outbox"] as const).map(
      (table) => sql`${sql.table(table)} where cluster_id = ${cluster_id}`,
    ),
    sql`clusters where merged_into = ${cluster_id}`,
    sql`regroupings where from_cluster = ${cluster_id} or to_cluster = ${cluster_id}`,
    sql`moves where cluster_id = ${cluster_id} and (actor <> 'hearsay' or 'closed' not in ("from", "to"))`,
  ];
  for (const trace of traces)
    if ((await sql`select 1 as found from ${trace} limit 1`.execute(tx)).rows.length > 0) return;
  await updateRows(tx, "signals", { signal_id }, { cluster_id: null, cluster_reason: null });
  for (const table of ["moves", "former_members", "clusters"] as const)
    await tx.deleteFrom(table).where("cluster_id", "=", cluster_id).execute();
}
