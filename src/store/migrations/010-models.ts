import type { Migration } from "./migration.ts";

export const models: Migration = ({ sequence }) => [
  `create table model_calls (
    sequence ${sequence},
    purpose text not null,
    model text not null,
    settings_hash text not null,
    input_hash text not null,
    started_at text not null,
    outcome text not null,
    reserved_usd double precision not null,
    cost_usd double precision,
    input_tokens integer,
    output_tokens integer,
    reason text not null,
    answer_text text
  )`,
  "create index model_calls_by_input on model_calls (input_hash)",
  "create index model_calls_by_time on model_calls (started_at)",
  `create table model_inputs (
    signal_id text not null,
    call integer not null references model_calls,
    primary key (call, signal_id)
  )`,
  "create index model_inputs_by_signal on model_inputs (signal_id)",
];
