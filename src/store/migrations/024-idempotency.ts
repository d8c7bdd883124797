import type { Migration } from "./migration.ts";

export const idempotency: Migration = () => [
  `create table idempotency_keys (
    key_hash text primary key,
    request_hash text not null,
    holder text,
    answer text,
    expires_at text not null
  )`,
  "create index idempotency_keys_by_expiry on idempotency_keys (expires_at)",
  "create index idempotency_keys_with_answers on idempotency_keys (key_hash) where answer is not null",
];
