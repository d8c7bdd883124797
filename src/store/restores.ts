import { isProcessId } from "../system/host.ts";
import { newId } from "../system/ids.ts";
import type { Db, LeaseRow, Tables } from "./schema.ts";
import { insertRows } from "./writing.ts";

/** The leases and the index generation that running processes hold, read before a restore replaces the store's rows. */
export interface ProcessState {
  leases: LeaseRow[];
  generation: number;
}

export async function readProcessState(db: Db): Promise<ProcessState> {
  const index = await db.selectFrom("index_state").select("generation").executeTakeFirst();
  return { leases: await db.selectFrom("leases").selectAll().execute(), generation: index?.generation ?? 0 };
}

/**
 * Call it once the rows are replaced. It ends every process's lease and outdates every cached index. A task that a
 * person has claimed in the new rows stays theirs.
 */
export async function fenceOutWorkers(tx: Db, { leases, generation }: ProcessState): Promise<void> {
  const copied = new Map((await tx.selectFrom("leases").selectAll().execute()).map((lease) => [lease.subject, lease]));
  const end = (lease: LeaseRow): Promise<unknown> =>
    tx
      .insertInto("leases")
      .values({ ...lease, expires_at: 0 })
      .onConflict((conflict) => conflict.column("subject").doUpdateSet({ token: lease.token, expires_at: 0 }))
      .execute();
  for (const lease of copied.values()) if (isProcessId(lease.holder) && lease.expires_at > 0) await end(lease);
  // A fencing token is never given out twice.
  for (const lease of leases) if (lease.token > (copied.get(lease.subject)?.token ?? 0)) await end(lease);
  if (generation === 0) return;
  await tx
    .updateTable("index_state")
    .set({ generation: generation + 1 })
    .where("generation", "<=", generation)
    .execute();
}

export async function recordRestore(tx: Db, restore: Omit<Tables["restores"], "restore_id">): Promise<void> {
  await insertRows(tx, "restores", { ...restore, restore_id: newId("r") });
}
