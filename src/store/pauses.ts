import { OUTWARD, type Outward, type Paused } from "../core/records/pause.ts";
import type { Db } from "./schema.ts";
import { insertIfNew } from "./writing.ts";

/** Stored with a step that ran into the pause, which is how `endPauses` finds that step again. */
export const RESUME_HINT = "`hearsay status` says who paused it and why, and `hearsay resume` ends the pause.";

export async function listPauses(db: Db): Promise<Paused[]> {
  const rows = await db.selectFrom("pauses").selectAll().execute();
  return OUTWARD.flatMap((activity) => rows.filter((row) => row.activity === activity));
}

/** What is paused already keeps its first reason. */
export async function addPauses(tx: Db, pauses: readonly Paused[]): Promise<void> {
  for (const pause of pauses) await insertIfNew(tx, "pauses", pause);
}

/** Returns what had been paused. A step that ran into the pause is due again at once. */
export async function endPauses(tx: Db, activities: readonly Outward[]): Promise<Outward[]> {
  const ended = await tx.deleteFrom("pauses").where("activity", "in", activities).returning("activity").execute();
  await tx.deleteFrom("step_failures").where("hint", "=", RESUME_HINT).execute();
  return OUTWARD.filter((activity) => ended.some((row) => row.activity === activity));
}
