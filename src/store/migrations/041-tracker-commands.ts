import type { Migration } from "./migration.ts";

export const trackerCommands: Migration = () => [
  `create table tracker_commands (
    source text not null,
    source_scope text not null,
    comment_id text not null,
    number integer not null,
    written_on text not null,
    url text not null,
    written_at text not null,
    author text not null,
    text text not null,
    stage text not null,
    tries integer not null,
    answer text,
    primary key (source, source_scope, comment_id)
  )`,
  "create index tracker_commands_by_stage on tracker_commands (stage)",
  "create table tracker_closes (signal_id text primary key references signals, stage text not null)",
  "create index tracker_closes_by_stage on tracker_closes (stage)",
];
