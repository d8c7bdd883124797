import type { Cluster } from "../core/records/cluster.ts";
import { resolveId } from "./resolve-id.ts";
import type { Db } from "./tables.ts";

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
