import type { Db, StepFailure } from "./schema.ts";

export function listFailures(db: Db): Promise<StepFailure[]> {
  return db.selectFrom("step_failures").selectAll().execute();
}

export function findFailure(db: Db, step: string, subject: string): Promise<StepFailure | undefined> {
  const ofStep = db.selectFrom("step_failures").selectAll().where("step", "=", step);
  return ofStep.where("subject", "=", subject).executeTakeFirst();
}

export async function addFailure(tx: Db, failure: StepFailure): Promise<void> {
  await tx.insertInto("step_failures").values(failure).execute();
}

/** Forgets failures, so that their steps are due again at once. With no filter, all of them. */
export function clearFailures(db: Db, { step, subject }: { step?: string; subject?: string }): Promise<StepFailure[]> {
  let query = db.deleteFrom("step_failures");
  if (step !== undefined) query = query.where("step", "=", step);
  if (subject !== undefined) query = query.where("subject", "=", subject);
  return query.returningAll().execute();
}
