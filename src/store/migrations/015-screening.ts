import type { Migration } from "./migration.ts";

export const screening: Migration = ({ binary }) => [
  "create table forgotten (fingerprint text primary key)",
  "create table screened_with (setting text primary key, digest text not null)",
  `create table heading_vectors (
    signal_id text primary key references signals,
    content text not null,
    vector ${binary} not null
  )`,
  "alter table signal_labels add column mapped_from text",
];
