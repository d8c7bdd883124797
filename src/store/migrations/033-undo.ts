import type { Migration } from "./migration.ts";

export const undo: Migration = ({ sequence }) => [
  `create table corrections (
    sequence ${sequence},
    signal_id text not null references signals,
    replaced text not null
  )`,
  "create index corrections_by_signal on corrections (signal_id)",
  `create table departures (
    signal_id text primary key references signals,
    cluster_id text not null,
    cluster_reason text,
    source_state text not null,
    last_move integer not null
  )`,
  // What was dropped before this format can return too, where it has only ever left one problem.
  `insert into departures (signal_id, cluster_id, cluster_reason, source_state, last_move)
    select s.signal_id, c.cluster_id, 'Back in the problem that it had left.', s.source_state,
      coalesce(
        (select max(m.sequence) - 1 from moves m
          where m.cluster_id = c.cluster_id and m.reason = 'No relevant report is left.'),
        (select max(m.sequence) from moves m),
        0
      )
    from former_members f
    join signals s on s.signal_id = f.signal_id
    join clusters c on c.cluster_id = f.cluster_id
    where s.cluster_id is null and s.content_hash <> 'erased'
      and not exists (select 1 from former_members o where o.signal_id = f.signal_id and o.cluster_id <> f.cluster_id)`,
];
