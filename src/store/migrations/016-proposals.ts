import type { Migration } from "./migration.ts";

export const proposals: Migration = ({ sequence }) => [
  `create table proposals (
    sequence ${sequence},
    proposal_id text not null unique,
    cluster_id text not null references clusters,
    status text not null,
    model text,
    cost_usd double precision,
    proposed text,
    note text,
    decision_id text,
    settled_by text,
    created_at text not null,
    fingerprint text not null,
    footing text not null
  )`,
  "create index proposals_by_cluster on proposals (cluster_id)",
  "create index proposals_by_time on proposals (created_at)",
  "create index proposals_by_status on proposals (status)",
  `create table proposal_signals (
    proposal_id text not null references proposals (proposal_id),
    signal_id text not null references signals,
    primary key (proposal_id, signal_id)
  )`,
  "create index proposals_by_signal on proposal_signals (signal_id)",
];
