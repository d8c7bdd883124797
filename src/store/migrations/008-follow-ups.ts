import type { Migration } from "./migration.ts";

export const followUps: Migration = () => [
  `create table follow_ups (
    signal_id text primary key references signals,
    task_id text not null references tasks,
    relation text not null
  )`,
  "create index outbox_by_signal on outbox (signal_id)",
];
