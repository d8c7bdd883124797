import type { Migration } from "./migration.ts";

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
