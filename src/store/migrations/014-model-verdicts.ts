import type { Migration } from "./migration.ts";

/** What `models.screen` said of a signal, so that it is never asked again. It holds nobody's text. */
export interface ModelVerdict {
  question: "screen" | "join";
  signal_id: string;
  /** The signal's revision that was judged. */
  revision: number;
  /** One of the question's verdicts, `invalid`, or `unasked` where there was nothing to ask. */
  verdict: string;
  /** A verdict from a batch is only `proposed` if it could hide the signal. */
  standing: "proposed" | "final";
  model: string;
  at: string;
}

export interface ModelVerdictTables {
  model_verdicts: ModelVerdict;
}

export const modelVerdicts: Migration = () => [
  `create table model_verdicts (
    question text not null,
    signal_id text not null,
    revision integer not null,
    verdict text not null,
    standing text not null,
    model text not null,
    at text not null,
    primary key (question, signal_id)
  )`,
  "create index signals_in_doubt on signals (created_at) where relevance = 'uncertain' and historical = 0",
];
