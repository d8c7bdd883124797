import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { insertIfNew } from "./writing.ts";

interface TrackerKey {
  source: string;
  scope: string;
}

/** When a run first saw `autonomy.tracker` on. What is older is history, which Hearsay leaves alone. */
export interface TrackerSince {
  /** By the store's clock. */
  at: string;
  /** By the forge's clock, to the second. */
  forge_time: string;
  /** The latest comment at that moment, or 0. */
  last_comment_id: number;
}

/** Undefined until a run has seen the switch on, and again once a run has seen it off. */
export async function trackerSince(db: Db, { source, scope }: TrackerKey): Promise<TrackerSince | undefined> {
  const row = await rowsWhere(db, "tracker_switches", { source, source_scope: scope }).selectAll().executeTakeFirst();
  return row && { at: row.switched_at, forge_time: row.forge_time, last_comment_id: Number(row.last_comment_id) };
}

export function listSwitchedOn(db: Db): Promise<TrackerKey[]> {
  return db.selectFrom("tracker_switches").select(["source", "source_scope as scope"]).execute();
}

export async function recordSwitchedOn(tx: Db, { source, scope }: TrackerKey, since: TrackerSince): Promise<void> {
  await insertIfNew(tx, "tracker_switches", {
    source,
    source_scope: scope,
    switched_at: since.at,
    forge_time: since.forge_time,
    last_comment_id: String(since.last_comment_id),
  });
}

export async function recordSwitchedOff(tx: Db, { source, scope }: TrackerKey): Promise<void> {
  await tx.deleteFrom("tracker_switches").where("source", "=", source).where("source_scope", "=", scope).execute();
}
