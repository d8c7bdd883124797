import { z } from "zod";
import { STORE_REFS } from "../../adapters/forges/git/refs.ts";
import { invalid, refused } from "../../core/errors.ts";
import { type Actor, authorize } from "../../core/roles.ts";
import { count } from "../../core/text.ts";
import { repeatForgettings } from "../../stages/intake/forgetting/forget.ts";
import { type ArchiveFile, withArchive } from "../../store/archive/read.ts";
import { firstRecord, inSnapshot } from "../../store/copy.ts";
import { copyChecked, type RowCounts } from "../../store/copy-checked.ts";
import { readLayout } from "../../store/layout.ts";
import { liveLeases } from "../../store/leases.ts";
import { addPauses, listPauses } from "../../store/pauses.ts";
import { fenceOutWorkers, readProcessState } from "../../store/restores.ts";
import type { Db } from "../../store/schema.ts";
import { readForgettings } from "../../store/signals/erase.ts";
import { openStore, type Store, storeExists, storeFile } from "../../store/store.ts";
import { isProcessId } from "../../system/host.ts";
import { createDataFolder } from "../../system/settings.ts";
import { operation, Text } from "../operation.ts";
import type { Session } from "../session.ts";
import { addToForgettingFiles, readForgettingFiles } from "./forgetting-file.ts";
import { dropRemains } from "./local-copies.ts";

/** Copies a SQLite store into one that holds no record, in one transaction. `cure` is for one that does. */
async function fill(target: Store, source: Db, session: Session, cure: string): Promise<RowCounts> {
  const layout = await readLayout();
  const { root } = await session.settings();
  const filed = await readForgettingFiles(root);
  const { records, erased } = await target.transaction(async (tx) => {
    const side = { db: tx, kind: target.kind, layout };
    const table = await firstRecord(side);
    if (table)
      throw refused(
        "store_not_empty",
        `The store to fill is not empty: it has ${table}.`,
        `Nothing was changed. ${cure}`,
      );
    const [holders, pauses] = [await readProcessState(tx), await listPauses(tx)];
    const records = await copyChecked({ db: source, kind: "sqlite", layout }, side, session.signal);
    await fenceOutWorkers(tx, holders);
    await addPauses(tx, pauses);
    return { records, erased: filed && (await repeatForgettings(tx, filed)) };
  });
  await addToForgettingFiles(root, await readForgettings(target.db));
  if (erased) await dropRemains(target, session);
  return records;
}

/** `hearsay import` of a full export. It brings approvals and tokens, so it takes more than importing feedback does. */
export async function importExport(session: Session, actor: Actor, file: ArchiveFile): Promise<RowCounts> {
  authorize(actor, "operate");
  const cure = `Import it into a new project, or replace this one's records with \`hearsay restore ${file.name}\`.`;
  return withArchive(file, session, async ({ store: source }) => {
    const { store } = await session.project();
    return inSnapshot(source, (db) => fill(store, db, session, cure));
  });
}

async function refuseWhileWorking(db: Db): Promise<void> {
  const { length } = (await liveLeases(db)).filter(({ holder }) => isProcessId(holder));
  if (length === 0) return;
  throw refused(
    "store_in_use",
    `${count(length, "step is", "steps are")} running, and would go on in the old store.`,
    "Stop `hearsay run`, `serve` and `worker`, then try again.",
  );
}

function move(source: Store, target: Store, session: Session, cure: string): Promise<RowCounts> {
  // A transaction that writes nothing keeps other writers out until the copy is whole.
  return source.transaction(async (tx) => {
    await refuseWhileWorking(tx);
    return fill(target, tx, session, cure);
  });
}

/** `to` is `ref`, or the URL of a PostgreSQL database. */
async function moveTo(to: string, source: Store, session: Session): Promise<RowCounts> {
  await refuseWhileWorking(source.db);
  if (to === "ref") {
    const cure = `To replace its records, run \`git push origin --delete ${STORE_REFS.store}\` first.`;
    return move(source, (await session.refStore()).store, session, cure);
  }
  const target = await openStore(await session.dataFolder(), session.clock, to);
  const cure = "Make a new database with `createdb`, and name that.";
  return move(source, target, session, cure).finally(() => target.close());
}

export const migrate = operation({
  permission: "operate",
  remote: false,
  input: z.strictObject({ to: Text }),
  async run({ to }, session) {
    const folder = await session.dataFolder();
    // Whatever HEARSAY_DATABASE_URL says: it may be set to the new database already.
    const ref = to !== "ref" && session.storeKey ? await session.refStore() : undefined;
    if (ref && !ref.isNew) {
      await createDataFolder(folder);
      return { from: STORE_REFS.store, records: await moveTo(to, ref.store, session) };
    }
    const from = storeFile(folder);
    if (!storeExists(folder))
      throw invalid("no_store", `There is no SQLite store to move: ${from} does not exist.`, "Run it in the project.");
    const source = await openStore(folder, session.clock);
    return { from, records: await moveTo(to, source, session).finally(() => source.close()) };
  },
});
