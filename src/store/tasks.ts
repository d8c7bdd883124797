import { notFound } from "../core/errors.ts";
import type { State } from "../core/lifecycle.ts";
import type { Decision } from "../core/records/decision.ts";
import type { Verification, Waiver } from "../core/records/evidence.ts";
import { type Contract, Review, type Task } from "../core/records/task.ts";
import { newId } from "../system/ids.ts";
import { getCluster } from "./clusters.ts";
import { resolveId } from "./resolve-id.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { insertIfNew, insertRows } from "./writing.ts";

/** The task that `id` names. A problem's id names its latest task. */
export async function getTask(db: Db, id: string): Promise<Task> {
  const typed = id.startsWith("c-") ? (await getCluster(db, id)).task_id : id;
  if (typed === null) throw notFound("not_found", `${id} has no task.`, "Accept it with `hearsay triage` first.");
  const task_id = await resolveId(db, "tasks", typed);
  return db.selectFrom("tasks").selectAll().where("task_id", "=", task_id).executeTakeFirstOrThrow();
}

export function openTasks(db: Db, states: readonly State[], task_id?: string): Promise<Task[]> {
  const query = rowsWhere(db, "tasks", { task_id, ended_at: null }).selectAll().where("status", "in", states);
  return query.orderBy("created_at").orderBy("task_id").execute();
}

/** Opens the task for an accepted problem, and returns its id. */
export async function createTask(
  tx: Db,
  { cluster_id, decision_id, decided_at }: Decision,
  contract: Contract,
): Promise<string> {
  const task_id = newId("t");
  const task = { task_id, cluster_id, decision_id, contract, created_at: decided_at };
  await insertRows(tx, "tasks", { ...task, status: "triaged" });
  await tx.updateTable("clusters").set({ task_id }).where("cluster_id", "=", cluster_id).execute();
  return task_id;
}

/** Only `moveCluster` writes a task's status, and its contract never changes. */
export async function updateTask(
  tx: Db,
  task_id: string,
  changes: Partial<Pick<Task, "started_by" | "landed" | "release" | "release_commit">>,
): Promise<void> {
  await tx.updateTable("tasks").set(changes).where("task_id", "=", task_id).execute();
}

export function reviewsOf(db: Db, task_id: string): Promise<Review[]> {
  return rowsWhere(db, "reviews", { task_id }).select(Review.keyof().options).orderBy("sequence").execute();
}

export async function addReview(tx: Db, review: Review): Promise<void> {
  await tx.insertInto("reviews").values(review).execute();
}

/** Null puts a dismissed approval back, as Gitea allows. */
export async function setWithdrawn(tx: Db, review_id: string, withdrawn_at: string | null): Promise<void> {
  await tx.updateTable("reviews").set({ withdrawn_at }).where("review_id", "=", review_id).execute();
}

/** A gate that is already waived for this head keeps its first waiver. */
export async function addWaiver(tx: Db, waiver: Waiver): Promise<void> {
  await insertIfNew(tx, "waivers", waiver);
}

export function waiversOf(db: Db, task_id: string): Promise<Waiver[]> {
  return db.selectFrom("waivers").selectAll().where("task_id", "=", task_id).orderBy("waived_at").execute();
}

export function verificationsOf(db: Db, task_id: string): Promise<Verification[]> {
  return db.selectFrom("verifications").selectAll().where("task_id", "=", task_id).orderBy("checked_at").execute();
}

export async function addVerification(tx: Db, verification: Verification): Promise<void> {
  await tx.insertInto("verifications").values(verification).execute();
}

/** Makes the release `tag` due to be verified again. With no tag, it does so for every release of the task. */
export async function forgetVerifications(tx: Db, task_id: string, tag?: string): Promise<void> {
  const ofTask = tx.deleteFrom("verifications").where("task_id", "=", task_id);
  await (tag === undefined ? ofTask : ofTask.where("tag", "=", tag)).execute();
}

/** Only the first list is kept. */
export async function saveOriginalReports(tx: Db, task_id: string, evidence: string[]): Promise<void> {
  await insertIfNew(tx, "original_reports", { task_id, evidence });
}

/** The signals that the task's fix was made for. Undefined if no problem has been merged in since its approval. */
export async function originalReportsOf(db: Db, task_id: string): Promise<string[] | undefined> {
  return (await rowsWhere(db, "original_reports", { task_id }).select("evidence").executeTakeFirst())?.evidence;
}
