import type { Incident, LessonReview, LinkedFinding, Sighting } from "../core/records/lesson-review.ts";
import { chunks } from "./chunks.ts";
import { resolveId } from "./resolve-id.ts";
import type { Db, Tables } from "./schema.ts";
import { insertIfNew, insertRows, updateRows } from "./writing.ts";

export function latestLessonReview(db: Db): Promise<LessonReview | undefined> {
  return db.selectFrom("lesson_reviews").selectAll().orderBy("sequence", "desc").limit(1).executeTakeFirst();
}

export async function recordLessonReview(tx: Db, review: LessonReview): Promise<void> {
  await tx.insertInto("lesson_reviews").values(review).execute();
}

export async function recordIncident(tx: Db, incident: Incident): Promise<void> {
  await tx.insertInto("incidents").values(incident).execute();
}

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
      await updateRows(tx, "lesson_findings", { finding_id }, { fix, passing_run });
  }
  for (const rows of chunks(added)) await insertRows(tx, "lesson_findings", rows);
  return added;
}

/** Keeps the model's answer about a finding, so that it is not asked about that finding again. */
export async function recordLessonDraft(tx: Db, draft: Tables["lesson_drafts"]): Promise<void> {
  await tx.insertInto("lesson_drafts").values(draft).execute();
}

export type SightedFinding = LinkedFinding & Sighting;

/** A lesson's sightings, oldest first, without those whose proposal a person has dismissed. */
export function listSightings(db: Db, lesson_id: string): Promise<SightedFinding[]> {
  const dismissed = db.selectFrom("lesson_proposals").select("proposal_id").where("status", "=", "dismissed");
  return db
    .selectFrom("lesson_sightings")
    .innerJoin("lesson_findings", "lesson_findings.finding_id", "lesson_sightings.finding_id")
    .selectAll("lesson_findings")
    .select(["lesson_id", "seen_on"])
    .where("lesson_id", "=", lesson_id)
    .where((where) => where.or([where("proposal_id", "is", null), where("proposal_id", "not in", dismissed)]))
    .orderBy("seen_on")
    .orderBy("happened_at")
    .orderBy("lesson_findings.finding_id")
    .execute();
}

/** A sighting that is stored already keeps its first date. */
export async function recordSightings(tx: Db, sightings: readonly Sighting[]): Promise<void> {
  for (const rows of chunks(sightings)) await insertIfNew(tx, "lesson_sightings", rows);
}

/** Records a sighting that someone asked for by name, which takes back an earlier dismissal of it. */
export async function confirmSighting(tx: Db, sighting: Sighting): Promise<void> {
  await recordSightings(tx, [sighting]);
  await linkSightingToProposal(tx, sighting, null);
}

/** Notes which proposal would add the sighting to the lesson's file, so that dismissing it withdraws the sighting. */
export async function linkSightingToProposal(tx: Db, sighting: Sighting, proposal_id: string | null): Promise<void> {
  const { lesson_id, finding_id } = sighting;
  await updateRows(tx, "lesson_sightings", { lesson_id, finding_id }, { proposal_id });
}
