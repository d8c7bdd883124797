import { HearsayError, messageOf, Pause } from "../core/errors.ts";
import type { Db, StepFailure } from "../store/schema.ts";
import type { Store } from "../store/store.ts";
import { redact } from "../system/redaction/index.ts";
import { retryTime } from "./backoff.ts";

export function listFailures(db: Db): Promise<StepFailure[]> {
  return db.selectFrom("step_failures").selectAll().execute();
}

export function findFailure(db: Db, step: string, subject: string): Promise<StepFailure | undefined> {
  const ofStep = db.selectFrom("step_failures").selectAll().where("step", "=", step);
  return ofStep.where("subject", "=", subject).executeTakeFirst();
}

export function isResting({ retry_at }: StepFailure, now: string): boolean {
  return retry_at === null || retry_at > now;
}

/** Counts a failure, and backs the step off or parks it. */
export async function recordFailure(store: Store, step: string, subject: string, cause: unknown): Promise<StepFailure> {
  const error = await redact(messageOf(cause));
  const hint = cause instanceof HearsayError ? cause.hint : "If it happens again, report it as a bug.";
  return store.transaction(async (tx) => {
    const earlier = await tx
      .deleteFrom("step_failures")
      .where("step", "=", step)
      .where("subject", "=", subject)
      .returning("failures")
      .executeTakeFirst();
    const failures = (earlier?.failures ?? 0) + (cause instanceof Pause ? 0 : 1);
    const retry_at = cause instanceof Pause ? cause.until : retryTime(failures, store.now());
    const failure = { step, subject, failures, error, hint, retry_at };
    await tx.insertInto("step_failures").values(failure).execute();
    return failure;
  });
}

/** Forgets failures, so that their steps are due again at once. With no filter, all of them. */
export function clearFailures(db: Db, { step, subject }: { step?: string; subject?: string }): Promise<StepFailure[]> {
  let query = db.deleteFrom("step_failures");
  if (step !== undefined) query = query.where("step", "=", step);
  if (subject !== undefined) query = query.where("subject", "=", subject);
  return query.returningAll().execute();
}
