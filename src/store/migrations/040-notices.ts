import type { Migration } from "./migration.ts";

export const notices: Migration = ({ sequence }) => [
  "create table notice_destinations (destination text primary key, started_at text not null, digested_at text)",
  `create table notices (
    sequence ${sequence},
    notice_id text not null unique,
    destination text not null,
    type text not null,
    status text not null,
    summary text not null,
    subjects text not null,
    tries integer not null,
    error text,
    not_before text,
    created_at text not null,
    sent_at text
  )`,
  "create index notices_by_destination on notices (destination, status)",
  `create table noticed_matters (
    destination text not null,
    matter_id text not null,
    kind text not null,
    subject text not null,
    notice_id text not null,
    primary key (destination, matter_id)
  )`,
  "create index clusters_critical on clusters (rank) where critical is not null",
];
