import type { Db, LessonProofRow, Tables } from "./schema.ts";
import { insertIfNew, upsert } from "./writing.ts";

/** `claims` must not be empty. */
export function listLessonProofs(db: Db, claims: ReadonlyArray<{ claim: string }>): Promise<LessonProofRow[]> {
  const digests = claims.map(({ claim }) => claim);
  return db.selectFrom("lesson_proofs").selectAll().where("claim", "in", digests).execute();
}

/** Replaces any earlier proof of the same claim. */
export async function recordLessonProof(tx: Db, row: LessonProofRow): Promise<void> {
  await upsert(tx, "lesson_proofs", ["claim"], row);
}

/** Keeps what a lesson's check said of a good change, so that it is run there only once. */
export async function recordLessonTrial(tx: Db, trial: Tables["lesson_trials"]): Promise<void> {
  await insertIfNew(tx, "lesson_trials", trial);
}
