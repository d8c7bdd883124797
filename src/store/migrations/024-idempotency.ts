import type { Migration } from "./migration.ts";

/** A write that came with an `Idempotency-Key`. Neither the key nor the request is kept, only hashes of them. */
export interface IdempotencyRow {
  key_hash: string;
  request_hash: string;
  /** The process that is carrying it out; null once it is done. */
  holder: string | null;
  /** Sealed with the token and the key. Empty until it is done; null once it is erased. */
  answer: string | null;
  expires_at: string;
}

export interface IdempotencyTables {
  idempotency_keys: IdempotencyRow;
}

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
