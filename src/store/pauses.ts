import { refused } from "../core/errors.ts";
import { describePauses, OUTWARD, type Outward, type Paused } from "../core/records/pause.ts";
import type { Db } from "./schema.ts";
import { insertIfNew } from "./writing.ts";

/** What paused work waits on, in the agenda. */
export const PAUSE = "the pause";
const RESUME_HINT = "`hearsay status` says who paused it and why, and `hearsay resume` ends the pause.";

export async function listPauses(db: Db): Promise<Paused[]> {
  const rows = await db.selectFrom("pauses").selectAll().execute();
  return OUTWARD.flatMap((activity) => rows.filter((row) => row.activity === activity));
}

/** For a survey: what work of this kind waits for, if it is paused. */
export async function pauseOn(
  db: Db,
  activity: Outward,
): Promise<{ on: string; why: string; command: string } | undefined> {
  const pause = await db.selectFrom("pauses").select("activity").where("activity", "=", activity).executeTakeFirst();
  return pause && { on: PAUSE, why: describePauses([pause]).toLowerCase(), command: "hearsay resume" };
}

/** Call at the last moment before acting, since a pause may have begun after the survey. */
export async function refuseIfPaused(db: Db, activity: Outward): Promise<void> {
  if (await pauseOn(db, activity)) throw refused("paused", `${describePauses([{ activity }])}.`, RESUME_HINT);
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
