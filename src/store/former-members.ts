import type { Db } from "./schema.ts";

/** Call when signals leave a problem, so that its records stay as narrow as they were. */
export async function recordLeaving(tx: Db, cluster_id: string, signal_ids: readonly string[]): Promise<void> {
  await tx
    .insertInto("former_members")
    .values(signal_ids.map((signal_id) => ({ cluster_id, signal_id })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
