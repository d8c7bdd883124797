import type { Migration } from "./migration.ts";

export const intake: Migration = ({ binary }) => [
  "create index signals_in_order on signals (created_at, source_id)",
  `create table signal_labels (
    signal_id text primary key references signals,
    kind text,
    relevance text,
    corrected_by text,
    labelled_at text not null
  )`,
  `create table classifiers (
    name text primary key,
    labels_version integer not null,
    learnt_version integer not null,
    format integer not null,
    weights ${binary}
  )`,
  "insert into classifiers values ('kind', 0, 0, 0, null), ('relevance', 0, 0, 0, null)",
];
