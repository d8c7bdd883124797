import type { LessonProposal } from "../core/records/lesson.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

export type StoredLessonProposal = LessonProposal & Pick<Tables["lesson_proposals"], "settled_by" | "note" | "offered">;

/** Oldest first. */
export async function listLessonProposals(
  db: Db,
  filter: Partial<Pick<LessonProposal, "status" | "proposal_id">> = {},
): Promise<StoredLessonProposal[]> {
  const rows = await rowsWhere(db, "lesson_proposals", filter).selectAll().orderBy("sequence").execute();
  return rows.map(({ sequence: _, proposal_id, proposed, ...state }) => ({ proposal_id, ...proposed, ...state }));
}

/** A proposal that is stored already changes only while its status is `from`. */
async function saveLessonProposal(
  tx: Db,
  { proposal_id, status, settled_by, note, offered, ...proposed }: StoredLessonProposal,
  from: LessonProposal["status"] = "waiting",
): Promise<void> {
  const values = { status, settled_by, note, offered, proposed };
  await tx
    .insertInto("lesson_proposals")
    .values({ proposal_id, ...values })
    .onConflict((conflict) =>
      conflict.column("proposal_id").doUpdateSet(values).where("lesson_proposals.status", "=", from),
    )
    .execute();
}

/** Stores a new proposal or a waiting one's new diff. With `from`, an applied or superseded one waits again. */
export function recordWaitingLessonProposal(
  tx: Db,
  proposal: Omit<StoredLessonProposal, "status" | "settled_by" | "note">,
  from?: LessonProposal["status"],
): Promise<void> {
  return saveLessonProposal(tx, { ...proposal, status: "waiting", settled_by: null, note: null }, from);
}

export function dismissLessonProposal(
  tx: Db,
  proposal: StoredLessonProposal,
  dismissal: { settled_by: string; note: string | null },
): Promise<void> {
  return saveLessonProposal(tx, { ...proposal, ...dismissal, status: "dismissed" });
}

/** `proposal` holds the edits as they were written. With a note in place of a person, someone made them by hand. */
export function markLessonProposalApplied(
  tx: Db,
  proposal: StoredLessonProposal,
  how: { settled_by: string } | { note: string },
): Promise<void> {
  return saveLessonProposal(tx, { ...proposal, ...how, status: "applied" });
}

/** `offered` is the branch or the pull request's URL. The proposal keeps waiting until that is merged. */
export function markLessonProposalOffered(tx: Db, proposal: StoredLessonProposal, offered: string): Promise<void> {
  return saveLessonProposal(tx, { ...proposal, offered });
}

export function supersedeLessonProposal(tx: Db, proposal: StoredLessonProposal, note: string): Promise<void> {
  return saveLessonProposal(tx, { ...proposal, status: "superseded", note });
}
