import type { LessonProposal } from "../core/records/lesson.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

/**
 * `offered` is a branch or a pull request's URL, and the proposal keeps waiting until that is merged. An applied one
 * holds the edits as they were written. If it has a `note` in place of `settled_by`, someone made them by hand.
 */
export type StoredLessonProposal = LessonProposal & Pick<Tables["lesson_proposals"], "settled_by" | "note" | "offered">;

/** Oldest first. */
export async function listLessonProposals(
  db: Db,
  filter: Partial<Pick<LessonProposal, "status" | "proposal_id">> = {},
): Promise<StoredLessonProposal[]> {
  const rows = await rowsWhere(db, "lesson_proposals", filter).selectAll().orderBy("sequence").execute();
  return rows.map(({ sequence: _, proposal_id, proposed, ...state }) => ({ proposal_id, ...proposed, ...state }));
}

/**
 * Stores a new proposal, or the new state of one whose stored status is still `from`. So a proposal that someone has
 * settled in the meantime stays settled.
 */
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
