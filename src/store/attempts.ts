import type { Attempt, TrialMerge } from "../core/records/task.ts";
import { clusterFamily } from "./clusters.ts";
import type { Db } from "./schema.ts";

export function attemptsOf(db: Db, task_id: string): Promise<Attempt[]> {
  return db.selectFrom("attempts").selectAll().where("task_id", "=", task_id).orderBy("number").execute();
}

export function latestAttempt(db: Db, task_id: string): Promise<Attempt | undefined> {
  return db
    .selectFrom("attempts")
    .selectAll()
    .where("task_id", "=", task_id)
    .orderBy("number", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** Every attempt at a problem, over all its tasks and all that was merged into it. */
export async function attemptsAtProblem(db: Db, cluster_id: string): Promise<Attempt[]> {
  const family = await clusterFamily(db, cluster_id);
  return db
    .selectFrom("attempts")
    .selectAll()
    .where("cluster_id", "in", family)
    .orderBy("started_at")
    .orderBy("number")
    .execute();
}

export async function updateAttempt(tx: Db, attempt_id: string, changes: Partial<Attempt>): Promise<void> {
  await tx.updateTable("attempts").set(changes).where("attempt_id", "=", attempt_id).execute();
}

export async function patchOf(db: Db, attempt_id: string): Promise<Uint8Array> {
  const row = await db
    .selectFrom("patches")
    .select("bundle")
    .where("attempt_id", "=", attempt_id)
    .executeTakeFirstOrThrow();
  return row.bundle;
}

export function trialMergesOf(db: Db, attempt_id: string): Promise<TrialMerge[]> {
  return db.selectFrom("trial_merges").selectAll().where("attempt_id", "=", attempt_id).orderBy("sequence").execute();
}

export async function saveTrialMerge(tx: Db, trial: TrialMerge): Promise<void> {
  await tx
    .insertInto("trial_merges")
    .values(trial)
    .onConflict((conflict) => conflict.columns(["attempt_id", "target", "policy_digest"]).doUpdateSet(trial))
    .execute();
}
