import { invalid, notFound } from "../../../core/errors.ts";
import { listOf } from "../../../core/text.ts";
import { listLessonProposals, type StoredLessonProposal } from "../../../store/lesson-proposals.ts";
import type { Db } from "../../../store/schema.ts";

const MIN_PREFIX_LENGTH = 5;

function matchId(proposals: StoredLessonProposal[], id: string): StoredLessonProposal[] {
  const ofLesson = proposals.filter(({ lesson_id }) => lesson_id === id);
  const waiting = ofLesson.filter(({ status }) => status === "waiting");
  if (ofLesson.length > 0) return waiting.length > 0 ? waiting : ofLesson.slice(-1);
  const found = proposals.filter(({ proposal_id }) => id.length >= MIN_PREFIX_LENGTH && proposal_id.startsWith(id));
  if (found.length === 1) return found;
  if (found.length === 0)
    throw notFound(
      "not_found",
      `There is no proposal ${id}, nor one for a lesson of that name.`,
      "`hearsay lesson proposals` shows the ids.",
    );
  const ids = found.map(({ proposal_id }) => proposal_id);
  throw invalid("ambiguous_id", `${id} could be ${listOf(ids, "or")}.`, "Type more of the id.");
}

/** Oldest first. A lesson's id stands for its waiting proposals, or else its latest. */
export async function resolveProposals(db: Db, ids: readonly string[]): Promise<StoredLessonProposal[]> {
  const proposals = await listLessonProposals(db);
  const chosen = new Set(ids.flatMap((id) => matchId(proposals, id)));
  return proposals.filter((proposal) => chosen.has(proposal));
}
