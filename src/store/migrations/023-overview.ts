import type { Migration } from "./migration.ts";

/** Each holds all that the overview counts by, so that counting reads no row. */
export const overview: Migration = () => [
  "create index signals_by_source on signals (source, visibility, author_role, historical, relevance, observed_at)",
  "create index clusters_reported on clusters (status, merged_into, reports) where merged_into is null and reports > 0",
];
