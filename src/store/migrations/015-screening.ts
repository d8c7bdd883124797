import type { Migration } from "./migration.ts";

export interface ScreeningTables {
  /** Hashes of the signals, texts and authors that an owner had forgotten, so that none is stored again. */
  forgotten: { fingerprint: string };
  /** A digest of each part of the config that the stored signals were screened with. */
  screened_with: { setting: string; digest: string };
  /** A sentence model's vector of a title. `content` is a digest of the model and the text. */
  heading_vectors: { signal_id: string; content: string; vector: Uint8Array };
}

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
