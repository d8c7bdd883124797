import type { Migration } from "./migration.ts";

export const sources: Migration = () => [
  "create table sources (source_key text primary key, collected_at text, swept_at text, woken text not null, gap text)",
  "create table cursors (source_key text not null, key text not null, value text not null, primary key (source_key, key))",
  `create table own_posts (
    source text not null,
    source_scope text not null,
    source_id text not null,
    primary key (source, source_scope, source_id)
  )`,
];
