import type { PullRequest } from "../core/records/pull-request.ts";
import type { Task } from "../core/records/task.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";

export function pullRequestOf(db: Db, task_id: string): Promise<PullRequest | undefined> {
  return db.selectFrom("pull_requests").selectAll().where("task_id", "=", task_id).executeTakeFirst();
}

/** The tasks, ended or not, whose pull request was open when last seen. */
export function tasksWithOpenPull(db: Db, task_id?: string): Promise<Task[]> {
  const open = rowsWhere(db, "pull_requests", { task_id, state: "open" }).select("task_id");
  return db.selectFrom("tasks").selectAll().where("task_id", "in", open).orderBy("created_at").execute();
}

export async function offerHead(tx: Db, task_id: string, offered: string, pushed: string | null): Promise<void> {
  await tx
    .insertInto("pull_requests")
    .values({ task_id, offered, pushed, state: "open", skipped_checks: [], change_requests: [], judged: {} })
    .onConflict((conflict) => conflict.column("task_id").doUpdateSet({ offered, pushed }))
    .execute();
}

export async function updatePullRequest(tx: Db, task_id: string, changes: Partial<PullRequest>): Promise<void> {
  await tx.updateTable("pull_requests").set(changes).where("task_id", "=", task_id).execute();
}
