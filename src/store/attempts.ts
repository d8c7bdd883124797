import type { Insertable } from "kysely";
import type { Attempt, Task, TrialMerge } from "../core/records/task.ts";
import { newId } from "../system/ids.ts";
import { clusterFamily } from "./clusters.ts";
import { revokeLease } from "./leases.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { upsert } from "./writing.ts";

export function attemptsOf(db: Db, task_id: string): Promise<Attempt[]> {
  return db.selectFrom("attempts").selectAll().where("task_id", "=", task_id).orderBy("number").execute();
}

export function latestAttempt(db: Db, task_id: string): Promise<Attempt | undefined> {
  return rowsWhere(db, "attempts", { task_id }).selectAll().orderBy("number", "desc").limit(1).executeTakeFirst();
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

/** Stores a new attempt. Attempts are numbered from 1 over the whole problem, and not within the task. */
export async function addAttempt(
  tx: Db,
  { task_id, cluster_id }: Task,
  attempt: Omit<Insertable<Attempt>, "attempt_id" | "task_id" | "cluster_id" | "number">,
): Promise<Attempt> {
  const number = (await attemptsAtProblem(tx, cluster_id)).length + 1;
  return tx
    .insertInto("attempts")
    .values({ ...attempt, attempt_id: newId("a"), task_id, cluster_id, number })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Removes an attempt on which no work was done, so that it does not count towards the budget. */
export async function deleteAttempt(tx: Db, attempt_id: string): Promise<void> {
  await tx.deleteFrom("attempts").where("attempt_id", "=", attempt_id).execute();
}

/** Fails the task's unfinished attempts, and takes the lease away from whoever is still working on one. */
export async function abortAttempts(tx: Db, task_id: string, failure: string, ended_at: string): Promise<void> {
  await revokeLease(tx, task_id);
  await tx
    .updateTable("attempts")
    .set({ status: "failed", failure, ended_at })
    .where("task_id", "=", task_id)
    .where("status", "in", ["running", "submitted", "blocked"])
    .execute();
}

export async function updateAttempt(tx: Db, attempt_id: string, changes: Partial<Attempt>): Promise<void> {
  await tx.updateTable("attempts").set(changes).where("attempt_id", "=", attempt_id).execute();
}

export async function savePatch(tx: Db, attempt_id: string, bundle: Uint8Array): Promise<void> {
  await tx.insertInto("patches").values({ attempt_id, bundle }).execute();
}

export async function patchOf(db: Db, attempt_id: string): Promise<Uint8Array> {
  const row = await rowsWhere(db, "patches", { attempt_id }).select("bundle").executeTakeFirstOrThrow();
  return row.bundle;
}

export function trialMergesOf(db: Db, attempt_id: string): Promise<TrialMerge[]> {
  return db.selectFrom("trial_merges").selectAll().where("attempt_id", "=", attempt_id).orderBy("sequence").execute();
}

export async function saveTrialMerge(tx: Db, trial: TrialMerge): Promise<void> {
  await upsert(tx, "trial_merges", ["attempt_id", "target", "policy_digest"], trial);
}
