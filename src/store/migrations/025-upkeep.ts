import type { Paused } from "../../core/records/pause.ts";
import type { Migration } from "./migration.ts";

export interface UpkeepTables {
  pauses: Paused;
  /** Whatever Hearsay did between the two times is missing from the store. */
  restores: { restore_id: string; taken_at: string; restored_at: string; restored_by: string };
  /** What retention has dropped of a task. */
  trimmed: { task_id: string; part: "logs" | "evidence"; trimmed_at: string };
}

export const upkeep: Migration = () => [
  "create table pauses (activity text primary key, paused_by text not null, paused_at text not null, reason text)",
  `create table restores (
    restore_id text primary key,
    taken_at text not null,
    restored_at text not null,
    restored_by text not null
  )`,
  `create table trimmed (
    task_id text not null references tasks,
    part text not null,
    trimmed_at text not null,
    primary key (task_id, part)
  )`,
];
