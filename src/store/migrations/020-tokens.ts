import type { Migration } from "./migration.ts";

export const tokens: Migration = () => [
  `create table tokens (
    hash text primary key,
    kind text not null,
    name text not null,
    actor text not null,
    roles text not null,
    clearance text not null,
    created_by text not null,
    created_at text not null,
    expires_at text not null,
    revoked_at text
  )`,
  "create unique index tokens_by_name on tokens (name) where revoked_at is null",
];
