import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { z } from "zod";
import type { Answers, Candidate } from "../../core/cases/candidate.ts";
import { Admission, CASES_FOLDER, Case, unmetConditions } from "../../core/cases/case.ts";
import { invalid, refused } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import { decideCandidate } from "../../store/candidates.ts";
import { createFile, moveFile, replaceFile } from "../../system/checkout-files.ts";
import { parseCase } from "../../verify/cases/load.ts";
import { type AdmissionKeys, withAdmission } from "./admission-text.ts";
import { type DecisionContext, requireFourAnswers, requireRejectionReason } from "./answers.ts";
import { asComment, formatDraft, missingKeys, proposedId, toYaml } from "./drafts.ts";
import {
  type CaseFile,
  DRAFTS_FOLDER,
  findFileWithId,
  isDraftFile,
  REJECTED_FOLDER,
  refuseRepeatedId,
} from "./files.ts";
import { resolveCase } from "./resolve.ts";

/** A person's decision to admit or reject a case. */
export interface CaseDecision {
  id: string;
  candidate_id: string | null;
  status: "admitted" | "rejected";
  /** Where the case or the rejected draft now is. */
  file: string | null;
  by: string;
  on: string;
  answers: Answers;
}

/** Writes the file before the store, so that after a crash the same command finishes the job. */
export async function admitCase(context: DecisionContext, typed: string, given: Answers): Promise<CaseDecision> {
  const { own, candidate, others } = await resolveCase(context, typed);
  const answers = requireFourAnswers(given);
  if (!own) requireComplete(requireWaiting(candidate));
  const { file: name, text } = own ?? { file: candidate.candidate_id, text: formatDraft(candidate) };
  const { priority, ...texts } = answers;
  const admitted = { by: context.by, on: context.on, ...texts, ...countRenewal(own) };
  const keys: AdmissionKeys = { priority, status: "live", admitted };
  const { id } = validateCase(name, text, keys);

  const rename = own
    ? `Change the id in ${name}.`
    : `Write it out with \`hearsay case draft ${name}\`, and change its id.`;
  const cases = others.filter(({ file }) => file.startsWith(CASES_FOLDER));
  refuseRepeatedId(id, cases, rename);
  const file = own?.file.startsWith(CASES_FOLDER) ? own.file : `${CASES_FOLDER}/${id}.yaml`;
  const content = withAdmission(text, keys);
  if (!own) await createFile(context.root, file, content);
  else if (own.file === file) await replaceFile(context.root, file, content);
  else await moveFile(context.root, own.file, file, content);
  return recordDecision(context, candidate, { id, status: "admitted", file, answers });
}

/**
 * Counts repeated admissions. A flaky mark belongs to the case's digest, so admitting the case again has to change
 * that, even on the same day with the same answers.
 */
function countRenewal(own: CaseFile | undefined): Pick<Admission, "renewals"> {
  const earlier = Admission.safeParse(own?.admitted).data;
  return earlier ? { renewals: (earlier.renewals ?? 0) + 1 } : {};
}

/** Validates the case as it will be once admitted. The text is not edited first, so an error names the right line. */
function validateCase(name: string, content: string, keys: AdmissionKeys): Case {
  const Stamped = z.preprocess((data) => (z.core.util.isPlainObject(data) ? { ...data, ...keys } : data), Case);
  const valid = parseCase(name, content, Stamped);
  const unmet = unmetConditions(valid.constraints);
  if (unmet.length === 0) return valid;
  throw invalid(
    "invalid_case",
    `${name} uses ${valid.constraints.data} data, but its constraints lack ${listOf(unmet)}.`,
    "Add what is lacking, or use fixtures.",
  );
}

function requireWaiting(candidate: Candidate): Candidate {
  const { candidate_id, status, decided_by, decided_on } = candidate;
  if (status === "proposed") return candidate;
  throw refused(
    "already_decided",
    `${candidate_id} was ${status} by ${decided_by} on ${decided_on}.`,
    `To take it up again, write it out with \`hearsay case draft ${candidate_id}\`.`,
  );
}

function requireComplete(candidate: Candidate): void {
  const gaps = missingKeys(candidate);
  if (gaps.length === 0) return;
  throw invalid(
    "incomplete_case",
    `${candidate.candidate_id} is not a whole case yet: it needs ${listOf(gaps)}.`,
    `Write it out with \`hearsay case draft ${candidate.candidate_id}\`, finish the file, and admit that.`,
  );
}

export async function rejectCase(context: DecisionContext, typed: string, answers: Answers): Promise<CaseDecision> {
  const { own, candidate } = await resolveCase(context, typed);
  requireRejectionReason(answers);
  const id = own ? own.id : proposedId(requireWaiting(candidate));
  const file = own ? await moveToRejected(context, own, answers) : null;
  return recordDecision(context, candidate, { id, status: "rejected", file, answers });
}

/** Moves a draft to hearsay/rejected. The decision is written as a comment, so the file can be moved back as it is. */
async function moveToRejected({ root, by, on }: DecisionContext, own: CaseFile, answers: Answers): Promise<string> {
  if (!isDraftFile(own)) {
    throw refused(
      "already_admitted",
      `${own.id} has been admitted, and only a draft or a candidate can be rejected.`,
      `To retire it, delete ${own.file} in a commit that says why.`,
    );
  }
  const stem = `${REJECTED_FOLDER}/${posix.parse(own.file).name}`;
  let file = `${stem}.yaml`;
  for (let copy = 2; existsSync(join(root, file)); copy++) file = `${stem}-${copy}.yaml`;
  await moveFile(root, own.file, file, asComment(toYaml({ rejected: { by, on, ...answers } })) + own.text);
  return file;
}

async function recordDecision(
  { store, by, on }: DecisionContext,
  candidate: Candidate | undefined,
  decision: Pick<CaseDecision, "id" | "status" | "file" | "answers">,
): Promise<CaseDecision> {
  const { status, answers } = decision;
  if (store && candidate)
    await decideCandidate(store.db, candidate.candidate_id, { status, decided_by: by, decided_on: on, answers });
  return { ...decision, candidate_id: candidate?.candidate_id ?? null, by, on };
}

export interface WrittenDraft {
  id: string;
  candidate_id: string;
  file: string;
  /** The keys that the person has to fill in. */
  missing: string[];
}

export async function writeDraft(context: DecisionContext, typed: string): Promise<WrittenDraft> {
  const { own, candidate, others } = await resolveCase(context, typed);
  if (own) throw refused("file_exists", `${typed} is already written out, as ${own.file}.`, "Edit that file.");
  const { candidate_id } = candidate;
  const wanted = proposedId(candidate);
  const id = findFileWithId(others, wanted) ? `${wanted.slice(0, 100)}-${candidate_id}` : wanted;
  const file = `${DRAFTS_FOLDER}/${id}.yaml`;
  await createFile(context.root, file, formatDraft({ ...candidate, draft_case: { ...candidate.draft_case, id } }));
  return { id, candidate_id, file, missing: missingKeys(candidate) };
}
