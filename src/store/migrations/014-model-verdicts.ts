import type { Migration } from "./migration.ts";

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
