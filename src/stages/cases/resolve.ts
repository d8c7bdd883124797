import type { Candidate } from "../../core/cases/candidate.ts";
import { invalid, notFound } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import { findCandidate, listCandidates } from "../../store/candidates.ts";
import { resolveId } from "../../store/resolve-id.ts";
import type { Db } from "../../store/schema.ts";
import type { CasePlace } from "./answers.ts";
import { parseCandidateId, proposedId } from "./drafts.ts";
import { type CaseFile, isDraftFile, readCaseFiles } from "./files.ts";

/**
 * What a typed id names: a file (`own`), a candidate, or both. Once a candidate has a file, the file counts. `others`
 * are all the other case and draft files.
 */
export type ResolvedCase = { others: CaseFile[] } & (
  | { own: CaseFile; candidate: Candidate | undefined }
  | { own: undefined; candidate: Candidate }
);

/** `typed` is the id or path of a case or draft, a candidate's id, or the id that a candidate proposes. */
export async function resolveCase({ root, store }: CasePlace, typed: string): Promise<ResolvedCase> {
  const files = await readCaseFiles(root);
  const besides = (own?: CaseFile): CaseFile[] => files.filter((file) => file !== own);
  const named = files.filter(({ id, file }) => id === typed || file === typed);
  const own = named.find(isDraftFile) ?? named[0];
  if (own) {
    const source = parseCandidateId(own.text);
    const candidate = store && source ? await findCandidate(store.db, source) : undefined;
    return { own, candidate, others: besides(own) };
  }
  const candidate = store && (await resolveCandidate(store.db, typed));
  if (!candidate)
    throw notFound("not_found", `There is no case or candidate ${typed}.`, "`hearsay case list` shows the ids.");
  const written = files.find(({ text }) => parseCandidateId(text) === candidate.candidate_id);
  return written ? { own: written, candidate, others: besides(written) } : { own: undefined, candidate, others: files };
}

async function resolveCandidate(db: Db, typed: string): Promise<Candidate | undefined> {
  const proposing = (await listCandidates(db, "proposed")).filter((candidate) => proposedId(candidate) === typed);
  if (proposing.length > 1) {
    const ids = proposing.map(({ candidate_id }) => candidate_id);
    throw invalid("ambiguous_id", `${typed} could be ${listOf(ids, "or")}.`, "Name one of those.");
  }
  return proposing[0] ?? findCandidate(db, await resolveId(db, "candidates", typed));
}
