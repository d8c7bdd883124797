import type { Migration } from "./migration.ts";

export const trackerIssues: Migration = () => [
  `create table tracker_issues (
    source text not null,
    source_scope text not null,
    number integer not null,
    opened_for text,
    unquoted_at text,
    duplicate_of integer,
    shown text,
    updates integer not null default 0,
    updated_at text,
    labels text not null default '{}',
    closure text,
    closed_for text,
    obstacle text,
    primary key (source, source_scope, number)
  )`,
  "create index tracker_issues_opened on tracker_issues (opened_for) where opened_for is not null",
  "alter table outbox add column effects text not null default '[]'",
  "create table tracker_queue (signal_id text primary key, changes integer not null, asked integer not null)",
];
