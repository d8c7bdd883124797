import type { Kind, Relevance } from "../../core/records/signal.ts";
import type { Migration } from "./migration.ts";

/** What a person said of a signal. The half that they left open is null, and stays the classifier's to guess. */
export interface SignalLabel {
  signal_id: string;
  kind: Kind | null;
  relevance: Relevance | null;
  /** Who corrected it. Null when the label came with the row, which never overrides a correction. */
  corrected_by: string | null;
  labelled_at: string;
  /** The source's labels that it was read from, by the `labels` map. Any other label overrides it. */
  mapped_from?: string | null;
}

/** What the classifier has learnt for one question. It is a cache: the labels can always rebuild it. */
export interface StoredClassifier {
  name: "kind" | "relevance";
  /** Grows whenever a label, or a labelled text, changes. */
  labels_version: number;
  /** The `labels_version` that `weights` were learnt from. */
  learnt_version: number;
  format: number;
  weights: Uint8Array | null;
}

export interface IntakeTables {
  signal_labels: SignalLabel;
  classifiers: StoredClassifier;
}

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
