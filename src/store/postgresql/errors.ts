import { broken, codeOf, HearsayError } from "../../core/errors.ts";
import { storeBusy } from "../backend.ts";
import type { Address } from "./address.ts";

const HINTS: Array<[state: RegExp, code: string, hint: string]> = [
  [/^28/, "database_refused", "Check the user and the password in the URL, and the server's pg_hba.conf."],
  [/^3D000/, "database_missing", "Create it with `createdb`, or correct its name in the URL."],
  [/^42501/, "database_refused", "Make the URL's user the owner of the database."],
  [/^25006/, "store_read_only", "Nothing was changed. Name a primary server that takes writes."],
  [/^53100/, "disk_full", "Nothing was changed. Make room on the server's disk, then try again."],
  [/^XX00[12]/, "store_damaged", "Restore the database from a backup."],
  [/^54000/, "key_too_long", "Keep a report's source, scope and id, or its thread, under 2,600 bytes together."],
];

/** Whether the server refused the statement and keeps the connection open. Any other error ends the connection. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Error && "severity" in error && !/^(08|57P|25P03)/.test(codeOf(error) ?? "");
}

/** The error as a user can act on it, if its cure is known. */
export function explainError(address: Address, error: unknown): HearsayError | undefined {
  if (error instanceof HearsayError) return error;
  const state = codeOf(error) ?? "";
  if (state === "55P03") return storeBusy();
  const [, code, hint] = HINTS.find(([pattern]) => pattern.test(state)) ?? [];
  return code && hint ? broken(code, `PostgreSQL at ${address.name} says: ${address.reason(error)}`, hint) : undefined;
}

export function unavailable(address: Address, error: unknown): HearsayError {
  return broken(
    "database_unavailable",
    `There is no connection to PostgreSQL at ${address.name}: ${address.reason(error)}`,
    "Check that the server is running and that this machine can reach it, then try again.",
  );
}
