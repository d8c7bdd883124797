import type { Candidate, Proposal } from "../../../core/cases/candidate.ts";
import { type Case, isAdmitted } from "../../../core/cases/case.ts";
import { candidateId, listCandidates, proposeCandidates } from "../../../store/candidates.ts";
import type { Store } from "../../../store/store.ts";
import { loadCases } from "../../../verify/cases/load.ts";
import { filesOnDisk } from "../../../verify/cases/source.ts";
import { casesByEntryPoint, casesForAcceptance } from "./coverage.ts";
import { type FileContext, type Gathered, gatherEvidence } from "./gather.ts";
import { type EntryPoint, entryPointName, Inventory, isHttp } from "./inventory.ts";
import { type AcceptedProblem, listAcceptedProblems } from "./problems.ts";
import { proposeAcceptance, proposeEntryPoint } from "./propose.ts";

/** An entry point or an acceptance case, with the candidate to propose for it and the cases that it already has. */
interface Subject {
  proposal: Proposal;
  promised: boolean;
  uses: number;
  cases: Case[];
}

export interface Discovery extends Pick<Gathered, "files" | "rejected"> {
  /** What has no case, highest score first. */
  candidates: Array<Proposal & Pick<Candidate, "candidate_id" | "status"> & { promised: boolean; uses: number }>;
  /** What has a case already. `admitted` is false when all of those are drafts. */
  covered: Array<{ entrypoint: string; cases: string[]; admitted: boolean }>;
  /** Empty without an OpenAPI document to compare with. */
  used_not_promised: Array<{ entrypoint: string; uses: number }>;
  left_out: number;
  /** Whether there is a store to keep the candidates. */
  kept: boolean;
  created: number;
}

export async function discoverCases(names: readonly string[], where: FileContext, store?: Store): Promise<Discovery> {
  const cases = await loadCases(filesOnDisk(where.root));
  const gathered = await gatherEvidence(names, where);
  const problems = store ? await listAcceptedProblems(store.db) : [];
  const inventory = new Inventory(gathered, problems);
  const subjects = [...entryPointSubjects(inventory, cases), ...acceptanceSubjects(problems, cases)].sort(
    (a, b) => b.proposal.score - a.proposal.score || b.uses - a.uses,
  );

  const open = subjects.filter((subject) => subject.cases.length === 0);
  const proposals = open.map(({ proposal }) => proposal);
  const created = store ? await store.transaction((tx) => proposeCandidates(tx, proposals, store.now())) : [];
  const statuses = new Map((store ? await listCandidates(store.db) : []).map(({ key, status }) => [key, status]));

  return {
    candidates: open.map(({ proposal, promised, uses }) => {
      const status = statuses.get(proposal.key) ?? "proposed";
      return { candidate_id: candidateId(proposal.key), status, ...proposal, promised, uses };
    }),
    covered: subjects
      .filter((subject) => subject.cases.length > 0)
      .map(({ proposal, cases }) => ({
        entrypoint: proposal.entrypoint,
        cases: cases.map(({ id }) => id),
        admitted: cases.some(isAdmitted),
      })),
    used_not_promised: gathered.operations.length > 0 ? usedNotPromised(inventory.entries) : [],
    files: gathered.files,
    rejected: gathered.rejected,
    left_out: inventory.leftOut,
    kept: store !== undefined,
    created: created.length,
  };
}

function entryPointSubjects(inventory: Inventory, cases: readonly Case[]): Subject[] {
  const matched = casesByEntryPoint(inventory, cases);
  const busiest = inventory.entries.reduce((most, { uses }) => Math.max(most, uses), 0);
  return inventory.entries.map((entry) => ({
    proposal: proposeEntryPoint(entry, busiest),
    promised: entry.promise !== undefined,
    uses: entry.uses,
    cases: matched.get(entry) ?? [],
  }));
}

function acceptanceSubjects(problems: readonly AcceptedProblem[], cases: readonly Case[]): Subject[] {
  return problems.flatMap((problem) =>
    problem.acceptance.map((text, index) => ({
      proposal: proposeAcceptance(problem, text, index + 1),
      promised: true,
      uses: 0,
      cases: casesForAcceptance(cases, problem.task_id, index + 1),
    })),
  );
}

function usedNotPromised(entries: readonly EntryPoint[]): Discovery["used_not_promised"] {
  return entries
    .filter((entry) => isHttp(entry) && entry.uses > 0 && !entry.promise)
    .sort((a, b) => b.uses - a.uses)
    .map((entry) => ({ entrypoint: entryPointName(entry), uses: entry.uses }));
}
