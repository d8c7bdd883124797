import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { HearsayError } from "../../core/errors.ts";
import { groupPending } from "../../stages/grouping/group.ts";
import { repeatForgettings } from "../../stages/intake/forgetting/forget.ts";
import { withArchive } from "../../store/archive/read.ts";
import { writeArchive } from "../../store/archive/write.ts";
import { inSnapshot } from "../../store/copy.ts";
import { readLayout } from "../../store/layout.ts";
import type { Forgettings } from "../../store/signals/erase.ts";
import { openStore, type Store, storeExists, storeFile } from "../../store/store.ts";
import type { Session } from "../session.ts";

/** What a restore has replaced is kept in the data folder under a name that starts with this. */
export const REPLACED = "replaced-";

/** Call after erasing. The search index still has the signals' words as hashes, and free pages may have their text. */
export async function dropRemains(store: Store, { signal, progress }: Session): Promise<void> {
  await groupPending({ store, signal, progress });
  await store.rewrite();
}

async function forgetInArchive(session: Session, path: string, forgettings: Forgettings): Promise<void> {
  await withArchive({ name: path, path }, session, async ({ store, taken_at }) => {
    if (!(await store.transaction((tx) => repeatForgettings(tx, forgettings)))) return;
    await dropRemains(store, session);
    const layout = await readLayout();
    const request = { file: path, gzipped: true, taken_at, signal: session.signal };
    await inSnapshot(store, (db) => writeArchive({ db, kind: "sqlite", layout }, request));
  });
}

async function forgetInSqlite(session: Session, folder: string, forgettings: Forgettings): Promise<void> {
  const store = await openStore(folder, session.clock);
  try {
    if (await store.transaction((tx) => repeatForgettings(tx, forgettings))) await dropRemains(store, session);
  } finally {
    await store.close();
  }
}

/**
 * Erases what was forgotten from the copies of the store that Hearsay itself left in the data folder: those that a
 * restore replaced, and the SQLite file of a project that has moved elsewhere. It returns those that it cannot read.
 */
export async function forgetInLocalCopies(session: Session, forgettings: Forgettings): Promise<string[]> {
  const folder = await session.dataFolder();
  const unreached: string[] = [];
  const orList = (path: string) => (error: unknown) => {
    session.signal.throwIfAborted();
    if (!(error instanceof HearsayError)) throw error;
    unreached.push(path);
  };
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (!entry.name.startsWith(REPLACED)) continue;
    if (entry.isDirectory()) unreached.push(path);
    else await forgetInArchive(session, path, forgettings).catch(orList(path));
  }
  if ((session.databaseUrl || session.isInRef) && storeExists(folder))
    await forgetInSqlite(session, folder, forgettings).catch(orList(storeFile(folder)));
  return unreached;
}
