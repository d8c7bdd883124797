import type { Migration } from "./migration.ts";

export const vectors: Migration = ({ binary }) => [
  `create table signal_vectors (
    signal_id text primary key references signals,
    model text not null,
    content text not null,
    created_at text not null,
    compared integer not null,
    sketch ${binary} not null,
    vector ${binary} not null
  )`,
  "create index signal_vectors_by_time on signal_vectors (created_at)",
  "create table vector_models (model text primary key, centre text not null)",
];
