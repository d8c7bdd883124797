import type { NoticeRecord } from "../core/records/notice.ts";
import { chunks } from "./chunks.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, NoticedMatter, Tables } from "./schema.ts";
import { insertIfNew, updateRows, upsert } from "./writing.ts";

const UNSENT = ["sending", "failed"] as const;

type DestinationRow = Tables["notice_destinations"];

export function findDestination(db: Db, destination: string): Promise<DestinationRow | undefined> {
  return rowsWhere(db, "notice_destinations", { destination }).selectAll().executeTakeFirst();
}

export async function startDestination(tx: Db, destination: string, started_at: string): Promise<void> {
  await insertIfNew(tx, "notice_destinations", { destination, started_at });
}

export async function markDigested(tx: Db, destination: string, digested_at: string): Promise<void> {
  await updateRows(tx, "notice_destinations", { destination }, { digested_at });
}

/** Newest first. */
export async function listNotices(db: Db, limit?: number): Promise<NoticeRecord[]> {
  const query = db.selectFrom("notices").selectAll().orderBy("sequence", "desc");
  return (await (limit ? query.limit(limit) : query).execute()).map(({ sequence: _, ...notice }) => notice);
}

/** The notice that has to go before any other. A test is never tried again. */
export function findUnsentNotice(db: Db, destination: string): Promise<NoticeRecord | undefined> {
  return rowsWhere(db, "notices", { destination })
    .selectAll()
    .where("status", "in", UNSENT)
    .where("type", "<>", "test")
    .orderBy("sequence")
    .executeTakeFirst();
}

export function listHeldNotices(db: Db, destination: string): Promise<NoticeRecord[]> {
  return rowsWhere(db, "notices", { destination, status: "held" }).selectAll().execute();
}

/** Stores a notice, or a new try of it. */
export async function saveNotice(tx: Db, notice: NoticeRecord): Promise<void> {
  await upsert(tx, "notices", ["notice_id"], notice);
}

export async function updateNotice(tx: Db, notice_id: string, changes: Partial<NoticeRecord>): Promise<void> {
  await updateRows(tx, "notices", { notice_id }, changes);
}

/** Deletes the notices made before then, but for those that are still to go. */
export async function trimNotices(tx: Db, before: string): Promise<void> {
  await tx
    .deleteFrom("notices")
    .where("created_at", "<", before)
    .where((where) => where("status", "not in", UNSENT).or("type", "=", "test"))
    .execute();
}

export function listNoticed(db: Db, destination: string): Promise<NoticedMatter[]> {
  return rowsWhere(db, "noticed_matters", { destination }).selectAll().execute();
}

export async function saveNoticed(tx: Db, matters: NoticedMatter[]): Promise<void> {
  for (const row of matters) await upsert(tx, "noticed_matters", ["destination", "matter_id"], row);
}

/** The destination is told of these again if they wait again. */
export async function forgetNoticed(tx: Db, destination: string, matters: readonly NoticedMatter[]): Promise<void> {
  for (const ids of chunks(matters.map(({ matter_id }) => matter_id)))
    await tx
      .deleteFrom("noticed_matters")
      .where("destination", "=", destination)
      .where("matter_id", "in", ids)
      .execute();
}

/** All that the store knows of what was sent. A restore keeps it, so that nobody is told twice. */
export interface NoticeState {
  destinations: DestinationRow[];
  notices: NoticeRecord[];
  noticed: NoticedMatter[];
}

export async function readNoticeState(db: Db): Promise<NoticeState> {
  return {
    destinations: await db.selectFrom("notice_destinations").selectAll().execute(),
    notices: (await listNotices(db)).reverse(),
    noticed: await db.selectFrom("noticed_matters").selectAll().execute(),
  };
}

/** Lays `state` over the store's own rows. */
export async function repeatNoticeState(tx: Db, { destinations, notices, noticed }: NoticeState): Promise<void> {
  for (const row of destinations) await upsert(tx, "notice_destinations", ["destination"], row);
  for (const row of notices) await saveNotice(tx, row);
  await saveNoticed(tx, noticed);
}
