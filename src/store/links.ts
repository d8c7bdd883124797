import type { Attempt } from "../core/records/task.ts";
import { latestAttempt } from "./attempts.ts";
import type { Db } from "./schema.ts";

export type LinkedAttempt = Attempt & { head: string };

/** The task's latest attempt, if that is a person's merged fix. */
export async function linkedAttempt(db: Db, task_id: string): Promise<LinkedAttempt | undefined> {
  const attempt = await latestAttempt(db, task_id);
  if (!attempt?.head) return undefined;
  const link = await db.selectFrom("links").selectAll().where("attempt_id", "=", attempt.attempt_id).executeTakeFirst();
  return link && { ...attempt, head: attempt.head };
}
