import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { sql } from "kysely";
import { diskFull, readOnly } from "../core/disk-errors.ts";
import { broken, type HearsayError, messageOf } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import type { Db } from "./schema.ts";

// For a statement that returns rows, @photostructure/sqlite gives SQLite's message and no code.
const RESULTS = {
  busy: [5, "database is locked"],
  readOnly: [8, "attempt to write a readonly database"],
  io: [10, "disk I/O error"],
  corrupt: [11, "database disk image is malformed"],
  full: [13, "database or disk is full"],
  cannotOpen: [14, "unable to open database file"],
  notADatabase: [26, "file is not a database"],
} as const;

/** Less than a write-ahead log needs to start. */
const LEAST_ROOM = 256 * 1024;

function is(error: unknown, result: keyof typeof RESULTS): boolean {
  const [code, words] = RESULTS[result];
  const errcode = error instanceof Error && "errcode" in error ? Number(error.errcode) : 0;
  return errcode % 256 === code || messageOf(error).includes(words);
}

export function isBusy(error: unknown): boolean {
  return is(error, "busy");
}

function storeDamaged(file: string, reason: string, cause?: unknown): HearsayError {
  return broken(
    "store_unreadable",
    `${file} is damaged: ${reason}.`,
    "Stop every Hearsay process, then run `hearsay restore FILE` with your latest backup. It keeps the damaged file.",
    { cause },
  );
}

/** What is wrong with the store's file or disk, if that is what the error means. */
export function sqliteFault(file: string, error: unknown): HearsayError | undefined {
  if (is(error, "corrupt") || is(error, "notADatabase") || messageOf(error).includes("malformed database schema"))
    return storeDamaged(file, messageOf(error), error);
  if (error instanceof SyntaxError) return storeDamaged(file, "a record in it cannot be read", error);
  if (is(error, "full")) return diskFull(file, error);
  if (is(error, "readOnly")) return readOnly(file, error);
  if (!is(error, "io") && !is(error, "cannotOpen")) return undefined;
  // SQLite does not pass on the system's reason.
  if (![dirname(file), file, `${file}-wal`, `${file}-shm`].every(isWritable)) return readOnly(file, error);
  if (roomIn(dirname(file)) < LEAST_ROOM) return diskFull(file, error);
  return broken(
    "disk_error",
    `${file} cannot be read or written (${messageOf(error)}): the disk is full or failing, or a quota or size limit is reached.`,
    "Nothing that was stored is lost. Make room or mend the disk, then run the command again.",
    { cause: error },
  );
}

function isWritable(path: string): boolean {
  try {
    if (existsSync(path)) accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function roomIn(folder: string): number {
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

/** Reads every page, so it also finds damage that no query has met yet. */
export async function checkIntegrity(db: Db, file: string): Promise<void> {
  const { rows } = await sql<{ integrity_check: string }>`pragma integrity_check(1)`.execute(db);
  const finding = rows[0]?.integrity_check ?? "";
  if (finding !== "ok") throw storeDamaged(file, oneLine(finding, 200));
}
