import type { Candidate, Proposal } from "../../../core/cases/candidate.ts";
import { type Case, isAdmitted } from "../../../core/cases/case.ts";
import { candidateId, listCandidates, proposeCandidates } from "../../../store/candidates.ts";
import type { Store } from "../../../store/store.ts";
import { loadCases } from "../../../verify/cases/load.ts";
import { filesOnDisk } from "../../../verify/cases/source.ts";
import { casesByEntryPoint, casesOfAcceptance } from "./coverage.ts";
import { type Gathered, gather, type Whereabouts } from "./gather.ts";
import { type EntryPoint, Inventory, isHttp, nameOf } from "./inventory.ts";
import { type AcceptedProblem, acceptedProblems } from "./problems.ts";
import { proposeAcceptance, proposeEntryPoint } from "./propose.ts";

/** Something that is promised, used or reported. */
interface Finding {
  proposal: Proposal;
  promised: boolean;
  uses: number;
  cases: Case[];
}

export interface Discovery extends Pick<Gathered, "files" | "rejected"> {
  /** What has no case, highest score first. */
  candidates: Array<Proposal & Pick<Candidate, "candidate_id" | "status"> & { promised: boolean; uses: number }>;
  /** What has a case. Unless one is admitted, they are only drafts. */
  covered: Array<{ entrypoint: string; cases: string[]; admitted: boolean }>;
  /** Empty without an OpenAPI document to compare with. */
  used_not_promised: Array<{ entrypoint: string; uses: number }>;
  left_out: number;
  /** Whether there is a store to keep the candidates. */
  kept: boolean;
  created: number;
}

export async function discoverCases(names: readonly string[], where: Whereabouts, store?: Store): Promise<Discovery> {
  const cases = await loadCases(filesOnDisk(where.root));
  const gathered = await gather(names, where);
  const problems = store ? await acceptedProblems(store.db) : [];
  const inventory = new Inventory(gathered, problems);
  const findings = [...entryPointFindings(inventory, cases), ...acceptanceFindings(problems, cases)].sort(
    (a, b) => b.proposal.score - a.proposal.score || b.uses - a.uses,
  );

  const open = findings.filter((finding) => finding.cases.length === 0);
  const proposals = open.map(({ proposal }) => proposal);
  const created = store ? await store.transaction((tx) => proposeCandidates(tx, proposals, store.now())) : [];
  const statuses = new Map((store ? await listCandidates(store.db) : []).map(({ key, status }) => [key, status]));

  return {
    candidates: open.map(({ proposal, promised, uses }) => {
      const status = statuses.get(proposal.key) ?? "proposed";
      return { candidate_id: candidateId(proposal.key), status, ...proposal, promised, uses };
    }),
    covered: findings
      .filter((finding) => finding.cases.length > 0)
      .map(({ proposal, cases }) => ({
        entrypoint: proposal.entrypoint,
        cases: cases.map(({ id }) => id),
        admitted: cases.some(isAdmitted),
      })),
    used_not_promised: gathered.operations.length > 0 ? unpromised(inventory.entries) : [],
    files: gathered.files,
    rejected: gathered.rejected,
    left_out: inventory.leftOut,
    kept: store !== undefined,
    created: created.length,
  };
}

function entryPointFindings(inventory: Inventory, cases: readonly Case[]): Finding[] {
  const matched = casesByEntryPoint(inventory, cases);
  const busiest = inventory.entries.reduce((most, { uses }) => Math.max(most, uses), 0);
  return inventory.entries.map((entry) => ({
    proposal: proposeEntryPoint(entry, busiest),
    promised: entry.promise !== undefined,
    uses: entry.uses,
    cases: matched.get(entry) ?? [],
  }));
}

function acceptanceFindings(problems: readonly AcceptedProblem[], cases: readonly Case[]): Finding[] {
  return problems.flatMap((problem) =>
    problem.acceptance.map((text, index) => ({
      proposal: proposeAcceptance(problem, text, index + 1),
      promised: true,
      uses: 0,
      cases: casesOfAcceptance(cases, problem.task_id, index + 1),
    })),
  );
}

function unpromised(entries: readonly EntryPoint[]): Discovery["used_not_promised"] {
  return entries
    .filter((entry) => isHttp(entry) && entry.uses > 0 && !entry.promise)
    .sort((a, b) => b.uses - a.uses)
    .map((entry) => ({ entrypoint: nameOf(entry), uses: entry.uses }));
}
