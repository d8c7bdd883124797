import type { Migration } from "./migration.ts";

export const lessonProofs: Migration = () => [
  "create table lesson_proofs (claim text primary key, fingerprint text not null, proof text not null)",
  ...["decisions", "proposals", "attempts", "reviews", "agent_runs"].map(
    (table) => `alter table ${table} add column lessons text`,
  ),
];
