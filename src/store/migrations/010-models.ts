import type { Generated } from "kysely";
import type { Purpose } from "../../core/config/models.ts";
import type { Usage } from "../../core/records/task.ts";
import type { Migration } from "./migration.ts";

/** One call: the ledger, the cache and the circuit's memory. The prompt is not kept. */
export interface ModelCall extends Usage {
  sequence: Generated<number>;
  purpose: Purpose;
  model: string;
  /** Of the model's settings, so that mending them closes the circuit. */
  settings_hash: string;
  input_hash: string;
  started_at: string;
  /** It stays `started` after a crash, and is charged what was reserved. */
  outcome: "started" | "answered" | "invalid" | "failed";
  reserved_usd: number;
  reason: string;
  /** Null unless it was answered, and once a signal in its input is erased. */
  answer_text: string | null;
}

export interface ModelTables {
  model_calls: ModelCall;
  /** Which signals a call was shown. */
  model_inputs: { signal_id: string; call: number };
}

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
