import type { Migration } from "./migration.ts";

export interface ScreeningTables {
  /** Hashes of the signals, texts and authors that an owner had forgotten, so that none is stored again. */
  forgotten: { fingerprint: string };
  /** A digest of each part of the config that the stored signals were screened with. */
  screened_with: { setting: string; digest: string };
}

export const screening: Migration = () => [
  "create table forgotten (fingerprint text primary key)",
  "create table screened_with (setting text primary key, digest text not null)",
  "alter table signal_labels add column mapped_from text",
  "alter table classifiers add column embedding_model text",
];
