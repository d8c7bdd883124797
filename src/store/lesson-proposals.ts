import type { LessonProposal } from "../core/records/lesson.ts";
import type { Db, Tables } from "./schema.ts";

export type StoredLessonProposal = LessonProposal & Pick<Tables["lesson_proposals"], "settled_by" | "note" | "offered">;

/** Oldest first. */
export async function listLessonProposals(
  db: Db,
  filter: Partial<Pick<LessonProposal, "status" | "proposal_id">> = {},
): Promise<StoredLessonProposal[]> {
  const matching = db
    .selectFrom("lesson_proposals")
    .selectAll()
    .where((where) => where.and(filter));
  const rows = await matching.orderBy("sequence").execute();
  return rows.map(({ sequence: _, proposal_id, proposed, ...state }) => ({ proposal_id, ...proposed, ...state }));
}

/** With `from`, a stored proposal changes only while it has that status. */
export async function saveLessonProposal(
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
