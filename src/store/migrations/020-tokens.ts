import type { Visibility } from "../../core/records/signal.ts";
import type { Role } from "../../core/roles.ts";
import type { Migration } from "./migration.ts";

export interface TokenRow {
  /** SHA-256 of the secret, which is kept nowhere. */
  hash: string;
  /** A `code` is good for nothing but one exchange for a `sign_in`. */
  kind: "named" | "code" | "sign_in";
  name: string;
  /** Who its bearer is in the history. */
  actor: string;
  roles: Role[];
  clearance: Visibility;
  created_by: string;
  created_at: string;
  expires_at: string;
  revoked_at: string | null;
}

export interface TokenTables {
  tokens: TokenRow;
}

export const tokens: Migration = () => [
  `create table tokens (
    hash text primary key,
    kind text not null,
    name text not null,
    actor text not null,
    roles text not null,
    clearance text not null,
    created_by text not null,
    created_at text not null,
    expires_at text not null,
    revoked_at text
  )`,
  "create unique index tokens_by_name on tokens (name) where revoked_at is null",
];
