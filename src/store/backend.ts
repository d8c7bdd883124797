import type { Dialect } from "kysely";
import { broken, codeOf, type HearsayError } from "../core/errors.ts";
import type { Spelling } from "./migrations/migration.ts";
import type { Db } from "./schema.ts";

export type StoreKind = "sqlite" | "postgresql";

/** All that differs between the two databases. `Store` says what the last three do. */
export interface Backend {
  kind: StoreKind;
  dialect: Dialect;
  spelling: Spelling;
  /** Makes the table of migrations, unless it is there. */
  prepare(db: Db): Promise<void>;
  dropOldCopies(db: Db): Promise<void>;
  rewrite(db: Db): Promise<void>;
  version(db: Db): Promise<number>;
}

export function storeBusy(): HearsayError {
  return broken("store_busy", "Another process has kept the store locked for two minutes.", "Stop it, then try again.");
}

/** Whether the store failed in a way that passes by itself. */
export function isOutage(error: unknown): boolean {
  return codeOf(error) === "database_unavailable" || codeOf(error) === "store_busy";
}
