import { existsSync } from "node:fs";
import { join } from "node:path";
import { Kysely } from "kysely";
import { diskError } from "../core/disk-errors.ts";
import { broken, HearsayError, messageOf } from "../core/errors.ts";
import type { Clock } from "../system/clock.ts";
import { createDataFolder } from "../system/settings.ts";
import type { StoreKind } from "./backend.ts";
import { formatVersion, migrate } from "./migrate.ts";
import type { Db, Tables } from "./schema.ts";
import { sqliteBackend } from "./sqlite.ts";
import { sqliteFault } from "./sqlite-errors.ts";

const STORE_FILE = "hearsay.db";

/** Runs `work` in one transaction. Inside it, use only `tx`: the store's own `db` would wait for it for ever. */
export type Transact = <Result>(work: (tx: Db) => Promise<Result>) => Promise<Result>;

/** For a store that is a scratch copy of records kept in a git ref. Call these outside any transaction. */
export interface RefKeeping {
  /** Aborts once nothing more can be saved. What the copy has gained is then lost, as in a crash. */
  signal: AbortSignal;
  /** Whether `saveBeforeAct` has let anything go ahead. */
  hasActed: boolean;
  /** Saves the copy, and so the intent that it records. It throws unless this process alone may act on the records. */
  saveBeforeAct(): Promise<void>;
  /** Saves how an act ended, if there has been one since the last call. */
  saveAfterAct(): Promise<void>;
  /** Call before storing anything from a source that is not known to be public. `what` names it in the error. */
  refuseIfPublic(what: string): void;
}

export interface Store {
  kind: StoreKind;
  ref?: RefKeeping;
  db: Db;
  transaction: Transact;
  /** The time, in the form that records keep it. */
  now(): string;
  /** Call after erasing text, of which the write-ahead log still has old copies. */
  dropOldCopies(): Promise<void>;
  /** Writes the whole store anew, since free pages may still hold what was erased. */
  rewrite(): Promise<void>;
  /** Differs from its last value whenever another connection has written since. It reads no table. */
  version(): Promise<number>;
  close(): Promise<void>;
}

export function storeFile(folder: string): string {
  return join(folder, STORE_FILE);
}

export function storeExists(folder: string): boolean {
  return existsSync(storeFile(folder));
}

/** Opens the PostgreSQL store at `databaseUrl`, or else the SQLite one in `folder`, creating and migrating it as needed. */
export async function openStore(folder: string, clock: Clock, databaseUrl?: string): Promise<Store> {
  const file = storeFile(folder);
  const now = (): string => clock().toISOString();
  let db: Db | undefined;
  try {
    if (!databaseUrl && !storeExists(folder)) await createDataFolder(folder);
    const backend = databaseUrl
      ? (await import("./postgresql/index.ts")).postgresBackend(databaseUrl, clock)
      : await sqliteBackend(file, clock);
    const opened = new Kysely<Tables>({ dialect: backend.dialect });
    db = opened;
    await backend.prepare(opened);
    await migrate(opened, backend.spelling, now());
    return {
      kind: backend.kind,
      db,
      now,
      transaction: (work) =>
        opened.transaction().execute(async (tx) => {
          // A newer Hearsay may have migrated the store since this process opened it.
          await formatVersion(tx);
          return work(tx);
        }),
      dropOldCopies: () => backend.dropOldCopies(opened),
      rewrite: () => backend.rewrite(opened),
      version: () => backend.version(opened),
      close: () => opened.destroy(),
    };
  } catch (error) {
    await db?.destroy().catch(() => {});
    if (error instanceof HearsayError) throw error;
    if (databaseUrl) throw (await import("./postgresql/index.ts")).unreadable(databaseUrl, error);
    throw (
      sqliteFault(file, error) ??
      diskError(error, file) ??
      broken(
        "store_unreadable",
        `${file} cannot be opened: ${messageOf(error)}`,
        "Check that the folder is writable and the disk has room. If the file is damaged, restore it from a backup.",
        { cause: error },
      )
    );
  }
}
