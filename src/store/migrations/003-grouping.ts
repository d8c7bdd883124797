import type { Generated } from "kysely";
import type { Signal } from "../../core/records/signal.ts";
import type { Migration } from "./migration.ts";

/** One merge or split by a person. `evidence` holds the ids of the signals that moved. */
export interface Regrouping {
  action: "merge" | "split";
  from_cluster: string;
  to_cluster: string;
  evidence: string[];
  actor: string;
  at: string;
  reason: string;
  /** The same in every row that one command wrote. */
  change_id: string;
  /** The change that this one took back. */
  undoes: string | null;
}

export interface GroupingTables {
  /** A signal as it was last indexed. Numbers count up from 1, and an edit keeps its number. */
  index_documents: Pick<Signal, "signal_id" | "source_id" | "created_at" | "source_state"> & {
    document: number;
    /** How many words were read, or null while the vector is of an earlier format. */
    words: number | null;
    /** 1 if it has a title. */
    titled: number;
    vector: Uint8Array;
  };
  /** A term's hash, how many documents have it, and the latest of them. */
  index_terms: { term: number; documents: number; postings: Uint8Array };
  /** One row. `index_terms` accounts for the documents up to `posted`; every batch raises `generation`. */
  index_state: { posted: number; generation: number };
  regroupings: Regrouping & { sequence: Generated<number> };
}

export const grouping: Migration = ({ sequence, binary }) => [
  `create table index_documents (
    document integer primary key,
    signal_id text not null unique references signals,
    source_id text not null,
    created_at text not null,
    source_state text not null,
    vector ${binary} not null
  )`,
  `create table index_terms (term integer primary key, documents integer not null, postings ${binary} not null)`,

  `create table regroupings (
    sequence ${sequence},
    action text not null,
    from_cluster text not null references clusters,
    to_cluster text not null references clusters,
    evidence text not null,
    actor text not null,
    at text not null,
    reason text not null
  )`,
  "create index regroupings_by_origin on regroupings (from_cluster)",
  "create index regroupings_by_target on regroupings (to_cluster)",

  // A query uses this index only if it repeats the expression, as `rankedClusters` does.
  `create index clusters_by_attention on clusters (
    (case when status in ('clustered', 'triaged', 'reopened', 'rollback_required')
      and (reports > 0 or status <> 'clustered') then 0 else 1 end),
    rank desc,
    cluster_id
  ) where merged_into is null`,
];
