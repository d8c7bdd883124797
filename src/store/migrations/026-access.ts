import type { Migration } from "./migration.ts";

export const access: Migration = () => [
  "alter table signal_revisions add column visibility text",
  "alter table attempts add column from_diff integer not null default 0",
  "alter table idempotency_keys add column held_until bigint not null default 0",
];
