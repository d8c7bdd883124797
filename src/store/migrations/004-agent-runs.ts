import type { Migration } from "./migration.ts";

export const agentRuns: Migration = () => [
  `create table agent_runs (
    run_id text primary key,
    task_id text not null references tasks,
    cluster_id text not null references clusters,
    role text not null,
    agent text not null,
    sandbox text not null,
    stop text,
    reserved_usd double precision not null,
    cost_usd double precision,
    input_tokens bigint,
    output_tokens bigint,
    started_at text not null,
    log text not null
  )`,
  "create index agent_runs_by_cluster on agent_runs (cluster_id)",
  "create index agent_runs_by_start on agent_runs (started_at)",
];
