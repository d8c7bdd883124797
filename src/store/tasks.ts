import { notFound } from "../core/errors.ts";
import type { State } from "../core/lifecycle.ts";
import type { Verification, Waiver } from "../core/records/evidence.ts";
import { Review, type Task } from "../core/records/task.ts";
import { getCluster } from "./clusters.ts";
import { resolveId } from "./resolve-id.ts";
import type { Db } from "./schema.ts";

/** The task that `id` names. A problem's id names its latest task. */
export async function getTask(db: Db, id: string): Promise<Task> {
  const typed = id.startsWith("c-") ? (await getCluster(db, id)).task_id : id;
  if (typed === null) throw notFound("not_found", `${id} has no task.`, "Accept it with `hearsay triage` first.");
  const task_id = await resolveId(db, "tasks", typed);
  return db.selectFrom("tasks").selectAll().where("task_id", "=", task_id).executeTakeFirstOrThrow();
}

export function openTasks(db: Db, states: readonly State[], task_id?: string): Promise<Task[]> {
  let query = db.selectFrom("tasks").selectAll().where("ended_at", "is", null).where("status", "in", states);
  if (task_id !== undefined) query = query.where("task_id", "=", task_id);
  return query.orderBy("created_at").orderBy("task_id").execute();
}

/** A task's status is `moveCluster`'s to write, and its contract is nobody's. */
export async function updateTask(
  tx: Db,
  task_id: string,
  changes: Partial<Pick<Task, "started_by" | "landed" | "release">>,
): Promise<void> {
  await tx.updateTable("tasks").set(changes).where("task_id", "=", task_id).execute();
}

export function reviewsOf(db: Db, task_id: string): Promise<Review[]> {
  return db
    .selectFrom("reviews")
    .select(Review.keyof().options)
    .where("task_id", "=", task_id)
    .orderBy("sequence")
    .execute();
}

export function waiversOf(db: Db, task_id: string): Promise<Waiver[]> {
  return db.selectFrom("waivers").selectAll().where("task_id", "=", task_id).orderBy("waived_at").execute();
}

export function verificationsOf(db: Db, task_id: string): Promise<Verification[]> {
  return db.selectFrom("verifications").selectAll().where("task_id", "=", task_id).orderBy("checked_at").execute();
}

export async function forgetVerification(tx: Db, task_id: string, tag: string): Promise<void> {
  await tx.deleteFrom("verifications").where("task_id", "=", task_id).where("tag", "=", tag).execute();
}
