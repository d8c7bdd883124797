import type { LessonReview, LinkedFinding, Sighting } from "../core/records/lesson-review.ts";
import { resolveId } from "./resolve-id.ts";
import type { Db } from "./schema.ts";

const ROWS_PER_INSERT = 200;

export function latestReview(db: Db): Promise<LessonReview | undefined> {
  return db.selectFrom("lesson_reviews").selectAll().orderBy("sequence", "desc").limit(1).executeTakeFirst();
}

/** Newest first. */
export function allFindings(db: Db): Promise<LinkedFinding[]> {
  return db.selectFrom("lesson_findings").selectAll().orderBy("happened_at", "desc").orderBy("finding_id").execute();
}

export async function getFinding(db: Db, id: string): Promise<LinkedFinding> {
  const finding_id = await resolveId(db, "lesson_findings", id);
  return db.selectFrom("lesson_findings").selectAll().where("finding_id", "=", finding_id).executeTakeFirstOrThrow();
}

/** Returns those that are new. One that is met again only gains the fix that has landed since. */
export async function saveFindings(tx: Db, findings: readonly LinkedFinding[]): Promise<LinkedFinding[]> {
  const stored = await tx.selectFrom("lesson_findings").select(["finding_id", "fix", "passing_run"]).execute();
  const known = new Map(stored.map((row) => [row.finding_id, row]));
  const fresh: LinkedFinding[] = [];
  for (const finding of findings) {
    const { finding_id, fix, passing_run } = finding;
    const before = known.get(finding_id);
    known.set(finding_id, finding);
    if (!before) fresh.push(finding);
    else if (fix && (before.fix !== fix || before.passing_run !== passing_run))
      await tx.updateTable("lesson_findings").set({ fix, passing_run }).where("finding_id", "=", finding_id).execute();
  }
  for (const rows of batches(fresh)) await tx.insertInto("lesson_findings").values(rows).execute();
  return fresh;
}

export async function saveSightings(tx: Db, sightings: readonly Sighting[]): Promise<void> {
  for (const rows of batches(sightings))
    await tx
      .insertInto("lesson_sightings")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

function* batches<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) yield rows.slice(start, start + ROWS_PER_INSERT);
}
