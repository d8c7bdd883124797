import { existsSync } from "node:fs";
import { join } from "node:path";
import { Kysely, sql } from "kysely";
import { broken, HearsayError, messageOf } from "../core/errors.ts";
import type { Clock } from "../system/clock.ts";
import { createDataFolder } from "../system/settings.ts";
import { migrate } from "./migrate.ts";
import { sqliteDialect } from "./sqlite.ts";
import type { Db, Tables } from "./tables.ts";

const STORE_FILE = "hearsay.db";

/** Runs `work` in one transaction. Inside it, use only `tx`: the store's own `db` would wait for it for ever. */
export type Transact = <Result>(work: (tx: Db) => Promise<Result>) => Promise<Result>;

export interface Store {
  db: Db;
  transaction: Transact;
  /** The time, in the form that records keep it. */
  now(): string;
  /** Call after erasing text, of which the write-ahead log still has old copies. */
  dropOldCopies(): Promise<void>;
  /** Differs from its last value whenever another connection has written since. It reads no table. */
  version(): Promise<number>;
  close(): Promise<void>;
}

export function storeExists(folder: string): boolean {
  return existsSync(join(folder, STORE_FILE));
}

/** Opens the SQLite store in `folder`, creating and migrating it as needed. */
export async function openStore(folder: string, clock: Clock): Promise<Store> {
  const file = join(folder, STORE_FILE);
  const now = (): string => clock().toISOString();
  let db: Db | undefined;
  try {
    if (!storeExists(folder)) await createDataFolder(folder);
    const opened = new Kysely<Tables>({ dialect: await sqliteDialect(file, clock) });
    db = opened;
    await migrate(opened, { sequence: "integer primary key autoincrement", binary: "blob" }, now());
    return {
      db,
      now,
      transaction: (work) => opened.transaction().execute(work),
      dropOldCopies: async () => void (await sql`pragma wal_checkpoint(truncate)`.execute(opened)),
      version: async () =>
        (await sql<{ data_version: number }>`pragma data_version`.execute(opened)).rows[0]?.data_version ?? 0,
      close: () => opened.destroy(),
    };
  } catch (error) {
    await db?.destroy().catch(() => {});
    if (error instanceof HearsayError) throw error;
    throw broken(
      "store_unreadable",
      `${file} cannot be opened: ${messageOf(error)}`,
      "Check that the folder is writable and the disk has room. If the file is damaged, restore it from a backup.",
      { cause: error },
    );
  }
}
