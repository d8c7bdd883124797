import type { Generated } from "kysely";
import type { LessonProposal } from "../../core/records/lesson.ts";
import type { Migration } from "./migration.ts";

export interface LessonProposalTables {
  lesson_proposals: Pick<LessonProposal, "proposal_id" | "status"> & {
    sequence: Generated<number>;
    proposed: Omit<LessonProposal, "proposal_id" | "status">;
    settled_by: string | null;
    note: string | null;
    /** The branch or pull request that offers it. */
    offered: string | null;
  };
  /** What a lesson's check did on a change that is known to be good. */
  lesson_trials: { trial_id: string; verdict: string };
}

export const lessonProposals: Migration = ({ sequence }) => [
  `create table lesson_proposals (
    sequence ${sequence},
    proposal_id text not null unique,
    status text not null,
    proposed text not null,
    settled_by text,
    note text,
    offered text
  )`,
  "create index lesson_proposals_by_status on lesson_proposals (status)",
  "create table lesson_trials (trial_id text primary key, verdict text not null)",
];
