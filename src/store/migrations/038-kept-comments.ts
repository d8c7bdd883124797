import type { Migration } from "./migration.ts";

export const keptComments: Migration = () => [
  `create table kept_comments (
    source text not null,
    source_scope text not null,
    number integer not null,
    key text not null,
    comment_id text,
    url text,
    body_digest text,
    posting_at text,
    primary key (source, source_scope, number, key)
  )`,
  `create table tracker_switches (
    source text not null,
    source_scope text not null,
    switched_at text not null,
    forge_time text not null,
    last_comment_id text not null,
    primary key (source, source_scope)
  )`,
  // Whoever paused all five activities meant everything.
  `insert into pauses (activity, paused_by, paused_at, reason)
    select added.activity, paused_by, paused_at, reason
    from pauses cross join (select 'tracker' as activity union all select 'notices') as added
    where pauses.activity = 'replies' and (select count(*) from pauses) = 5`,
];
