import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { codeOf } from "../../core/errors.ts";
import { type Unpacked, withArchive } from "../../store/archive/read.ts";
import { writeArchive } from "../../store/archive/write.ts";
import { firstRecord, inSnapshot } from "../../store/copy.ts";
import { copyChecked, type RowCounts } from "../../store/copy-checked.ts";
import { readLayout } from "../../store/layout.ts";
import { recordRestore } from "../../store/restores.ts";
import { type Forgettings, readForgettings } from "../../store/signals/erase.ts";
import { checkIntegrity } from "../../store/sqlite-errors.ts";
import { openStore, type Store, storeFile } from "../../store/store.ts";
import { rememberedTarget, rememberTarget } from "../../store/target.ts";
import { newId } from "../../system/ids.ts";
import { syncFolder } from "../../system/whole-file.ts";
import { operation } from "../operation.ts";
import type { Session } from "../session.ts";
import { FileInput } from "./backup.ts";
import { type CarriedOver, carryOver, readKeptState } from "./carry-over.ts";
import { addToForgettingFiles, readForgettingFiles } from "./forgetting-file.ts";
import { dropRemains, forgetInLocalCopies, REPLACED } from "./local-copies.ts";

/** The present SQLite store cannot be read, so its files are set aside as they are. */
const UNREADABLE = ["store_unreadable", "store_too_new"];

interface Restored extends CarriedOver {
  records: RowCounts;
  /** Where the replaced store is now. Null if it was empty. */
  kept: string | null;
  /** False if neither a store nor a file was left to say what was forgotten after the backup. */
  forgotten_known: boolean;
}

interface Restoring {
  session: Session;
  backup: Unpacked;
  restored_by: string;
  filed: Forgettings | undefined;
  /** A new path in the data folder, without an ending. */
  keepAs: string;
}

const sizeOf = ({ forgotten, fingerprints }: Forgettings): number => forgotten.length + fingerprints.length;

/** One transaction, so that every other process sees the old records or the new. */
async function replaceRows(
  store: Store,
  { session, backup, restored_by, filed, keepAs }: Restoring,
): Promise<Restored> {
  const { signal } = session;
  const layout = await readLayout();
  const { restored, before, after } = await store.transaction(async (tx) => {
    const present = { db: tx, kind: store.kind, layout };
    const kept = (await firstRecord(present)) ? `${keepAs}.backup` : null;
    if (kept) await writeArchive(present, { file: kept, gzipped: true, taken_at: store.now(), signal });
    const before = await readForgettings(tx);
    const keptState = await readKeptState(tx, filed);
    // The target may have changed since the backup. A store without records has only guessed it.
    const target = kept && (await rememberedTarget(tx));
    const records = await inSnapshot(backup.store, (db) =>
      copyChecked({ db, kind: "sqlite", layout }, present, signal),
    );
    if (target) await rememberTarget(tx, target);
    await recordRestore(tx, { taken_at: backup.taken_at, restored_at: store.now(), restored_by });
    const carried = await carryOver(tx, keptState);
    const forgotten_known = kept !== null || filed !== undefined;
    return { restored: { records, kept, forgotten_known, ...carried }, before, after: await readForgettings(tx) };
  });
  await addToForgettingFiles((await session.settings()).root, after);
  // The backup's words were written before they were erased again.
  await (restored.erased > 0 || sizeOf(after) > 0 ? dropRemains(store, session) : store.dropOldCopies());
  if (restored.kept && sizeOf(after) > sizeOf(before)) await forgetInLocalCopies(session, after);
  return restored;
}

/** The new store is whole before the old one moves. */
async function replaceFiles(folder: string, restoring: Restoring): Promise<Restored> {
  const building = join(folder, "restoring");
  await rm(building, { recursive: true, force: true });
  try {
    const store = await openStore(building, restoring.session.clock);
    const restored = await replaceRows(store, restoring).finally(() => store.close());
    const kept = restoring.keepAs;
    await mkdir(kept, { mode: 0o700 });
    // The log goes first: left behind, it would be played into the new file.
    for (const file of ["-wal", "-shm", ""].map((ending) => storeFile(folder) + ending))
      if (existsSync(file)) await rename(file, join(kept, basename(file)));
    await rename(storeFile(building), storeFile(folder));
    await syncFolder(folder);
    return { ...restored, kept };
  } finally {
    await rm(building, { recursive: true, force: true });
  }
}

export const restore = operation({
  permission: "operate",
  remote: false,
  input: FileInput,
  async run({ file }, session, actor) {
    const folder = await session.dataFolder();
    const stamp = session
      .clock()
      .toISOString()
      .replace(/[-:]|\.\d+/g, "");
    const keepAs = join(folder, newId(`${REPLACED}${stamp}`));
    const filed = await readForgettingFiles((await session.settings()).root);
    return withArchive({ name: file, path: resolve(session.cwd, file) }, session, async (backup) => {
      const restoring = { session, backup, restored_by: actor.id, filed, keepAs };
      let present: Store | undefined;
      try {
        present = (await session.project()).store;
        if (present.kind === "sqlite") await checkIntegrity(present.db, storeFile(folder));
        return { taken_at: backup.taken_at, ...(await replaceRows(present, restoring)) };
      } catch (error) {
        if (session.databaseUrl || session.isInRef || !UNREADABLE.includes(codeOf(error) ?? "")) throw error;
        await present?.close();
        return { taken_at: backup.taken_at, ...(await replaceFiles(folder, restoring)) };
      }
    });
  },
});
