import type { Attempt } from "../core/records/task.ts";
import { latestAttempt } from "./attempts.ts";
import type { Closing, Db, Tables } from "./schema.ts";
import { insertIfNew, upsert } from "./writing.ts";

export type LinkedAttempt = Attempt & { head: string };

/** The task's latest attempt, if that is a person's merged fix. */
export async function linkedAttempt(db: Db, task_id: string): Promise<LinkedAttempt | undefined> {
  const attempt = await latestAttempt(db, task_id);
  if (!attempt?.head) return undefined;
  const link = await db.selectFrom("links").selectAll().where("attempt_id", "=", attempt.attempt_id).executeTakeFirst();
  return link && { ...attempt, head: attempt.head };
}

/** Records that the attempt stands for a fix that a person has already merged. */
export async function markAttemptLinked(tx: Db, attempt_id: string): Promise<void> {
  await tx.insertInto("links").values({ attempt_id }).execute();
}

/** A closing that was noticed before keeps its first time. */
export async function addClosing(tx: Db, closing: Closing): Promise<void> {
  await insertIfNew(tx, "closings", closing);
}

/** Forgets which issues a commit closed, once that commit is reverted. */
export async function withdrawClosings(tx: Db, landed: string): Promise<void> {
  await tx.deleteFrom("closings").where("landed", "=", landed).execute();
}

export async function saveClosingSearch(tx: Db, search: Tables["closing_searches"]): Promise<void> {
  await upsert(tx, "closing_searches", ["forge"], search);
}
