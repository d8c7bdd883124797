import { type SelectQueryBuilder, sql } from "kysely";
import { INBOX_STATES } from "../core/lifecycle.ts";
import type { Cluster } from "../core/records/cluster.ts";
import { resolveId } from "./resolve-id.ts";
import type { Db, Tables } from "./schema.ts";

/** 0 in the inbox and 1 elsewhere. It has to match the index `clusters_by_attention`, so it binds no parameter. */
const SHELF = sql<number>`(case when status in (${sql.join(INBOX_STATES.map((state) => sql.lit(state)))})
  and (reports > 0 or status <> 'clustered') then 0 else 1 end)`;

type ClusterQuery = SelectQueryBuilder<Tables, "clusters", Cluster>;

/** Every unmerged cluster: those in the inbox first, each part by rank. */
export function rankedClusters(db: Db): ClusterQuery {
  return db
    .selectFrom("clusters")
    .selectAll()
    .where("merged_into", "is", null)
    .orderBy(SHELF)
    .orderBy("rank", "desc")
    .orderBy("cluster_id");
}

/** The clusters that wait for a decision, by rank. One that nobody has reported or acted on is left out. */
export function inboxClusters(db: Db): ClusterQuery {
  return rankedClusters(db).where(SHELF, "=", 0).clearOrderBy().orderBy("rank", "desc").orderBy("cluster_id");
}

/** The cluster that `id` names today: the id of a merged cluster leads to the one that it joined. */
export async function getCluster(db: Db, id: string): Promise<Cluster> {
  const cluster_id = await resolveId(db, "clusters", id);
  const cluster = await db
    .selectFrom("clusters")
    .selectAll()
    .where("cluster_id", "=", cluster_id)
    .executeTakeFirstOrThrow();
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
