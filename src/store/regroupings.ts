import type { Db, Regrouping } from "./schema.ts";

/** The merges and splits that touched any of these clusters, oldest first. */
export function regroupingsOf(db: Db, ids: string[]): Promise<Regrouping[]> {
  return db
    .selectFrom("regroupings")
    .select(["action", "from_cluster", "to_cluster", "evidence", "actor", "at", "reason", "change_id", "undoes"])
    .where((row) => row.or([row("from_cluster", "in", ids), row("to_cluster", "in", ids)]))
    .orderBy("sequence")
    .execute();
}

/** The latest merge or split of a cluster that has not been undone. */
export async function latestRegrouping(tx: Db, cluster_id: string): Promise<Regrouping | undefined> {
  const rows = await regroupingsOf(tx, [cluster_id]);
  const undone = new Set(rows.map((row) => row.undoes));
  return rows.findLast((row) => row.undoes === null && !undone.has(row.change_id));
}
