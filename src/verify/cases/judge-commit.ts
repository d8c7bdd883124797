import { isAdmitted } from "../../core/cases/case.ts";
import type { CaseResult, PlanRun } from "../../core/cases/plan.ts";
import { type Check, type Judgement, type Reason, verdictOf } from "../../core/records/evidence.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import type { ProofContext } from "../context.ts";
import { notRun } from "../execute.ts";
import { JudgementBuilder } from "../proof/judgement-builder.ts";
import { createSetUpCheckout } from "../proof/setup.ts";
import { findImporters } from "./imports/index.ts";
import { loadCases } from "./load.ts";
import { runPlan } from "./plan.ts";
import { chooseCasesForChange } from "./scope.ts";
import { filesAt } from "./source.ts";

const MAX_CASES_NAMED = 5;

export interface CasesRequest {
  revision: string;
  /** The commit whose cases and baselines judge it: never the patch. */
  casesFrom: string;
  changed: readonly string[];
  projectRoot: string;
  /** The judgement so far, to which the plan is added. */
  earlier: Judgement;
  /** Reason codes in `earlier` that an owner has waived. Any other reason keeps the cases from running. */
  waived: readonly string[];
}

/** Runs the cases that match a change on a fresh checkout, and adds what they showed to a judgement. */
export async function judgeCases(context: ProofContext, request: CasesRequest): Promise<Judgement> {
  const { bench, policy, sandbox, signal } = context;
  const { revision, changed, earlier } = request;
  const subject = { name: "matching cases", command: "hearsay verify", revision };
  const skipped = (why: string): Judgement => ({ ...earlier, checks: [...earlier.checks, notRun(subject, why)] });
  const unwaivedReason = earlier.reasons.find(({ code }) => !request.waived.includes(code));
  if (unwaivedReason) return skipped(`an earlier step stopped at ${unwaivedReason.code}`);
  const cases = await loadCases(filesAt(bench.git, request.casesFrom));
  if (!cases.some(isAdmitted)) return skipped("the project has admitted no case yet");

  const importers = await findImporters(filesAt(bench.git, revision), await bench.git.listFiles(revision), changed);
  const { mode } = policy.checks.cases;
  const builder = new JudgementBuilder(context);
  const plan = await builder.tryStep(async () => {
    const root = await createSetUpCheckout(builder, revision);
    context.progress("Running the matching cases");
    const timeoutMs = milliseconds(policy.checks.timeout);
    const { home } = bench.placeOf(root);
    const caseContext = { root, home, readable: bench.objectDirs, sandbox, signal, timeoutMs };
    const scope = chooseCasesForChange(cases, { paths: changed, importers });
    return runPlan(caseContext, { ...scope, mode, revision, projectRoot: request.projectRoot, progress: () => {} });
  });

  const own = builder.build();
  const planReasons = mode === "gate" ? [...own.reasons, ...(plan ? listPlanReasons(plan) : [])] : [];
  const reasons = [...earlier.reasons, ...planReasons];
  const check = plan ? planToCheck(plan, notRun(subject, "")) : notRun(subject, "the set-up failed");
  return {
    verdict: verdictOf(reasons),
    reasons,
    checks: [...earlier.checks, ...own.checks, check],
    plan: plan && shortenPlan(plan),
  };
}

/** A `partial` plan gives a `blocked` reason too, so that either needs an owner's waiver. */
function listPlanReasons({ verdict, reason, cases }: PlanRun): Reason[] {
  if (verdict === "pass") return [];
  const gaps = cases.filter((each) => (verdict === "fail" ? each.verdict === "fail" : each.verdict !== "pass"));
  const message = [reason, ...gaps.slice(0, MAX_CASES_NAMED).map(describeGap)].join("\n");
  return [
    verdict === "fail"
      ? { code: "case_failed", verdict, message }
      : { code: `plan_${verdict}`, verdict: "blocked", message },
  ];
}

function describeGap({ file, reason, expectations }: CaseResult): string {
  const wrong = expectations.find(({ verdict }) => verdict === "fail");
  const detail = wrong ? `${wrong.target}: expected ${wrong.expected}, observed ${wrong.observed}` : reason;
  return `- ${file}: ${oneLine(detail ?? "", 500)}`;
}

function planToCheck({ verdict, reason, cases, environment }: PlanRun, check: Check): Check {
  const duration_ms = cases.reduce((sum, each) => sum + each.duration_ms, 0);
  const log = cases.map(({ id, verdict }) => `${verdict} ${id}`).join("\n");
  return { ...check, environment, result: verdict === "partial" ? "unobserved" : verdict, reason, duration_ms, log };
}

/** Drops attachments and shortens logs for the store. The full run stays in the evidence folder, under its id. */
function shortenPlan(plan: PlanRun): PlanRun {
  const cases = plan.cases.map((each) => ({
    ...each,
    log: each.verdict === "pass" ? "" : lastLines(each.log, 30),
    expectations: each.expectations.map((expectation) => ({ ...expectation, attachments: [] })),
  }));
  return { ...plan, cases };
}
