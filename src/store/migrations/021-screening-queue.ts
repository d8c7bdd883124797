import type { Migration } from "./migration.ts";

export const screeningQueue: Migration = () => [
  `create index signals_unchecked on signals (relevance, created_at, confidence, visibility)
    where relevance <> 'relevant' and labelled_by <> 'person' and historical = 0 and author_role = 'reporter'
      and status <> 'observed' and content_hash <> 'erased'`,
];
