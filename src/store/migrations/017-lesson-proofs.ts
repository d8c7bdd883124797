import type { LessonProof } from "../../core/records/lesson.ts";
import type { Migration } from "./migration.ts";

export interface LessonProofTables {
  lesson_proofs: {
    /** Of the check and the two commits, as the lesson words them. */
    claim: string;
    /** Of what really ran. While it is the same, the check is not run again. */
    fingerprint: string;
    proof: LessonProof;
  };
}

export const lessonProofs: Migration = () => [
  "create table lesson_proofs (claim text primary key, fingerprint text not null, proof text not null)",
  ...["decisions", "proposals", "attempts", "reviews", "agent_runs"].map(
    (table) => `alter table ${table} add column lessons text`,
  ),
];
