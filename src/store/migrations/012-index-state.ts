import type { Migration } from "./migration.ts";

/** Terms are made in a new way. Documents without `words` are read again before anything else is grouped. */
export const indexState: Migration = () => [
  "create table index_state (posted integer not null, generation integer not null)",
  "insert into index_state (posted, generation) values (0, 0)",
  "delete from index_terms",
  "alter table index_documents add column words integer",
  "alter table index_documents add column titled integer not null default 0",
  "create index index_documents_outdated on index_documents (document) where words is null",
  "create index signals_by_url on signals (source_url) where source_url is not null",
];
