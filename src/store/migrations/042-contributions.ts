import type { Migration } from "./migration.ts";

export const contributions: Migration = () => [
  `create table contributions (
    source text not null,
    source_scope text not null,
    number integer not null,
    state text not null,
    head text not null,
    branch text not null,
    from_fork integer not null,
    updated_at text not null,
    closes text not null,
    shown text,
    link_tried integer not null,
    trust text,
    examined_at text,
    approved_by text,
    asked_by text,
    base text,
    verdict text,
    proof text,
    proven_at text,
    primary key (source, source_scope, number)
  )`,
];
