import type { LinkedFinding, Sighting } from "../core/records/lesson-review.ts";
import { chunks } from "./chunks.ts";
import type { Db } from "./schema.ts";
import { insertIfNew, updateRows } from "./writing.ts";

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
export async function linkSightingToProposal(
  tx: Db,
  { lesson_id, finding_id }: Sighting,
  proposal_id: string | null,
): Promise<void> {
  await updateRows(tx, "lesson_sightings", { lesson_id, finding_id }, { proposal_id });
}
