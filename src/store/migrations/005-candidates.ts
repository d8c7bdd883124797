import type { Migration } from "./migration.ts";

export const candidates: Migration = () => [
  `create table candidates (
    candidate_id text primary key,
    key text not null,
    origin text not null,
    entrypoint text not null,
    scenario text not null,
    why text not null,
    score double precision not null,
    priority text not null,
    draft_case text not null,
    status text not null,
    proposed_at text not null,
    decided_by text,
    decided_on text,
    answers text
  )`,
];
