import type { Migration } from "./migration.ts";

export const links: Migration = () => [
  "create table links (attempt_id text primary key references attempts)",
  `create table closings (
    landed text not null,
    base text,
    pull integer,
    scope text not null,
    issue text not null,
    noticed_at text not null,
    primary key (landed, scope, issue)
  )`,
  "create table closing_searches (forge text primary key, target text not null, searched_at text not null)",
];
