import type { LinkedFinding } from "../core/records/lesson-review.ts";
import { chunks } from "./chunks.ts";
import { resolveId } from "./resolve-id.ts";
import type { Db, Tables } from "./schema.ts";

/** Newest first. */
export function allFindings(db: Db): Promise<LinkedFinding[]> {
  return db.selectFrom("lesson_findings").selectAll().orderBy("happened_at", "desc").orderBy("finding_id").execute();
}

export async function getFinding(db: Db, id: string): Promise<LinkedFinding> {
  const finding_id = await resolveId(db, "lesson_findings", id);
  return db.selectFrom("lesson_findings").selectAll().where("finding_id", "=", finding_id).executeTakeFirstOrThrow();
}

/** Stores the new findings and returns them. A known finding only gains the fix that has landed since. */
export async function recordFindings(tx: Db, findings: readonly LinkedFinding[]): Promise<LinkedFinding[]> {
  const stored = await tx.selectFrom("lesson_findings").select(["finding_id", "fix", "passing_run"]).execute();
  const known = new Map(stored.map((row) => [row.finding_id, row]));
  const added: LinkedFinding[] = [];
  for (const finding of findings) {
    const { finding_id, fix, passing_run } = finding;
    const before = known.get(finding_id);
    known.set(finding_id, finding);
    if (!before) added.push(finding);
    else if (fix && (before.fix !== fix || before.passing_run !== passing_run))
      await tx.updateTable("lesson_findings").set({ fix, passing_run }).where("finding_id", "=", finding_id).execute();
  }
  for (const rows of chunks(added)) await tx.insertInto("lesson_findings").values(rows).execute();
  return added;
}

/** Keeps the model's answer about a finding, so that it is not asked about that finding again. */
export async function recordLessonDraft(tx: Db, draft: Tables["lesson_drafts"]): Promise<void> {
  await tx.insertInto("lesson_drafts").values(draft).execute();
}
