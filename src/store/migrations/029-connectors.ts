import type { Migration } from "./migration.ts";

export const connectors: Migration = () => [
  "alter table pull_requests add column skipped_checks text not null default '[]'",
  // A conversation on Discord can span two channels, so these find its posts without their scope.
  "drop index signals_by_thread",
  "create index signals_by_thread on signals (source, thread, source_scope)",
  "create index signals_by_discord_id on signals (source_id) where source = 'discord'",
];
