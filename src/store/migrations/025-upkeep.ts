import type { Migration } from "./migration.ts";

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
