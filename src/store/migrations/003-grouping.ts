import type { Migration } from "./migration.ts";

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
