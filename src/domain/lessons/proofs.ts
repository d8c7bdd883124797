import type { Lesson, LessonEvidence, LessonProof } from "../../core/records/lesson.ts";
import { listLessonProofs } from "../../store/lesson-proofs.ts";
import type { Db } from "../../store/schema.ts";
import { digest } from "../../system/ids.ts";

/**
 * A lesson's statement that its check fails at `faulty` and passes at `fix`. `claim` is a digest of the three. It
 * leaves out the scripts that the check calls, so an edit to one is noticed only when the lesson is next proved.
 */
export interface Claim extends Pick<LessonEvidence, "faulty"> {
  claim: string;
  verification: string;
  fix: string;
}

type Provable = Pick<Lesson, "lesson_id" | "verification" | "evidence">;

export function listClaims({ verification, evidence }: Provable): Claim[] {
  return evidence.flatMap(({ faulty, fix }) =>
    verification && fix ? { claim: digest([verification, faulty ?? "", fix]), verification, faulty, fix } : [],
  );
}

/** The stored proof of the lesson's current check and evidence. If any of its claims passed, it is that one's. */
export async function findLessonProof(db: Db, lesson: Provable): Promise<LessonProof | undefined> {
  const claims = listClaims(lesson);
  if (claims.length === 0) return undefined;
  const rows = await listLessonProofs(db, claims);
  const proofs = claims.flatMap(({ claim }) => rows.find((row) => row.claim === claim)?.proof ?? []);
  const proof = proofs.find(({ verdict }) => verdict === "pass") ?? proofs[0];
  return proof && { ...proof, lesson_id: lesson.lesson_id };
}
