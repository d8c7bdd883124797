import type { Migration } from "./migration.ts";

export const answers: Migration = () => [
  `create table answers (
    signal_id text primary key references signals,
    post_kind text not null,
    revision integer not null,
    shown_since text not null,
    read_by text
  )`,
  // Answers that are stored already may never have been shown, so grouping reads them again.
  `update signals set needs_grouping = 1 where signal_id in (
    select later.signal_id from outbox
    join signals told on told.signal_id = outbox.signal_id
    join signals later
      on later.source = told.source and later.source_scope = told.source_scope and later.thread = told.thread
    where outbox.status = 'sent' and later.created_at > outbox.created_at and later.signal_id <> told.signal_id
  )`,
];
