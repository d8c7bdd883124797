import type { Migration } from "./migration.ts";

export interface VectorTables {
  /** What a signal means, to the model that last read it. */
  signal_vectors: {
    signal_id: string;
    model: string;
    /** A digest of the text that the model was given. */
    content: string;
    created_at: string;
    /** 1 once grouping has compared it with the others. */
    compared: number;
    /** One bit for each dimension: on which side of the model's centre it lies. */
    sketch: Uint8Array;
    /** One signed byte for each dimension. */
    vector: Uint8Array;
  };
  /** The mean of a model's vectors for a fixed set of unrelated reports, as JSON. */
  vector_models: { model: string; centre: string };
}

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
