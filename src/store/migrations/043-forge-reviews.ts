import type { Migration } from "./migration.ts";

export const forgeReviews: Migration = () => [
  "alter table reviews add column forge_id text",
  "alter table reviews add column withdrawn_at text",
  "alter table pull_requests add column change_requests text not null default '[]'",
  "alter table pull_requests add column judged text not null default '{}'",
  "alter table pull_requests add column policy_digest text",
  "alter table pull_requests add column title text",
  "alter table pull_requests add column note text",
];
