import type { Migration } from "./migration.ts";

/** Ties a report that came after a fix to the task that made the fix. */
export interface FollowUp {
  signal_id: string;
  task_id: string;
  /** It reads like the fixed problem, or it answers our reply and says that the problem is still there. */
  relation: "match" | "still_broken";
}

export const followUps: Migration = () => [
  `create table follow_ups (
    signal_id text primary key references signals,
    task_id text not null references tasks,
    relation text not null
  )`,
  "create index outbox_by_signal on outbox (signal_id)",
];
