import type { Candidate } from "../../core/cases/candidate.ts";
import { type Admission, type Case, isAdmitted, Priority } from "../../core/cases/case.ts";
import { requireAsSeen, type Seen, stateTag } from "../../domain/state-tag.ts";
import { listCandidates } from "../../store/candidates.ts";
import { digest } from "../../system/ids.ts";
import { caseDigest, flakyCases, readLedger } from "../../verify/cases/evidence.ts";
import { loadCases } from "../../verify/cases/load.ts";
import { filesOnDisk } from "../../verify/cases/source.ts";
import type { CasePlace } from "./answers.ts";
import { formatDraft, missingKeys, parseCandidateId, proposedId } from "./drafts.ts";
import { DRAFTS_FOLDER, readCaseFiles } from "./files.ts";
import { resolveCase } from "./resolve.ts";

export interface CaseEntry {
  /** What `case admit` and the like take: the case's id or, for a candidate with no file, its `candidate_id`. */
  id: string;
  status: Case["status"] | Candidate["status"];
  priority: Priority | null;
  scenario: string | null;
  file: string | null;
  admitted: Admission | null;
  /** Whether the case, unchanged, has given two different verdicts on one revision. */
  flaky: boolean;
}

/** The cases, then the unfinished drafts, then the waiting candidates that have no file, best first. */
export async function listCases({ root, store }: CasePlace, status?: CaseEntry["status"]): Promise<CaseEntry[]> {
  const flaky = flakyCases(await readLedger(root));
  const cases = (await loadCases(filesOnDisk(root))).map((loaded): CaseEntry => {
    const isFlaky = flaky.has(caseDigest(loaded));
    const shown = isFlaky && loaded.status === "live" ? "flaky" : loaded.status;
    const { admitted = null } = loaded;
    return { ...toEntry(loaded.id, isAdmitted(loaded) ? shown : "draft", loaded), admitted, flaky: isFlaky };
  });
  const candidates = store ? await listCandidates(store.db, status === "rejected" ? status : "proposed") : [];
  const files = await readCaseFiles(root, candidates.length > 0 ? undefined : [DRAFTS_FOLDER]);
  const written = new Set(files.map(({ text }) => parseCandidateId(text)));
  return [
    ...cases,
    ...files.filter(({ file }) => file.startsWith(DRAFTS_FOLDER)).map((draft) => toEntry(draft.id, "draft", draft)),
    ...candidates
      .filter(({ candidate_id }) => !written.has(candidate_id))
      .map((candidate) => toEntry(candidate.candidate_id, candidate.status, candidate)),
  ].filter((each) => each.status === (status ?? each.status));
}

function toEntry(
  id: string,
  status: CaseEntry["status"],
  { priority, scenario, file }: { priority?: string; scenario?: string; file?: string },
): CaseEntry {
  const known = { priority: Priority.safeParse(priority).data ?? null, scenario: scenario ?? null, file: file ?? null };
  return { id, status, ...known, admitted: null, flaky: false };
}

export interface CaseView {
  id: string;
  file: string | null;
  yaml: string;
  /** For a candidate with no file, the keys that keep it from being admitted as it is. */
  missing: string[];
  candidate: Candidate | null;
  state_tag: string;
}

/** A case's version is its text. */
function caseVersion(yaml: string): string {
  return digest(yaml.trim());
}

export async function showCase(place: CasePlace, typed: string): Promise<CaseView> {
  const { own, candidate } = await resolveCase(place, typed);
  const view = own
    ? { id: own.id, file: own.file, yaml: own.text, missing: [] }
    : { id: proposedId(candidate), file: null, yaml: formatDraft(candidate), missing: missingKeys(candidate) };
  return { ...view, candidate: candidate ?? null, state_tag: stateTag(view.id, caseVersion(view.yaml)) };
}

/** `shown` is the text that the caller read. */
export async function requireCaseAsSeen(place: CasePlace, typed: string, seen: Seen, shown?: string): Promise<void> {
  if (seen === undefined && shown === undefined) return;
  const { id, yaml } = await showCase(place, typed);
  const describeChange = (): string => `${typed} has changed since you read it.`;
  const version = caseVersion(yaml);
  await requireAsSeen({ kind: "case", id, version, describeChange }, seen, shown && caseVersion(shown));
}
