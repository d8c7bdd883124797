import { isAdmitted } from "../../core/cases/case.ts";
import type { CaseResult, PlanRun } from "../../core/cases/plan.ts";
import { type Check, type Judgement, type Reason, verdictOf } from "../../core/records/evidence.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import type { ProofContext } from "../context.ts";
import { notRun } from "../execute.ts";
import { Inquiry } from "../proof/inquiry.ts";
import { freshFolder } from "../proof/setup.ts";
import { importersOf } from "./imports/index.ts";
import { loadCases } from "./load.ts";
import { runPlan } from "./plan.ts";
import { scopeOf } from "./scope.ts";
import { filesAt } from "./source.ts";

const CASES_NAMED = 5;

export interface CaseGate {
  /** The commit that is judged. */
  revision: string;
  /** The commit whose cases and baselines judge it: never the patch. */
  casesFrom: string;
  changed: readonly string[];
  projectRoot: string;
  /** The judgement so far, to which the plan is added. */
  earlier: Judgement;
  /** The codes among its reasons that do not keep the cases from running. */
  waived: readonly string[];
}

/** Runs the cases that match a change on a fresh checkout, and adds what they showed to a judgement. */
export async function judgeCases(context: ProofContext, gate: CaseGate): Promise<Judgement> {
  const { bench, policy, sandbox, signal } = context;
  const { revision, changed, earlier } = gate;
  const subject = { name: "matching cases", command: "hearsay verify", revision };
  const skipped = (why: string): Judgement => ({ ...earlier, checks: [...earlier.checks, notRun(subject, why)] });
  const obstacle = earlier.reasons.find(({ code }) => !gate.waived.includes(code));
  if (obstacle) return skipped(`an earlier step stopped at ${obstacle.code}`);
  const cases = await loadCases(filesAt(bench.git, gate.casesFrom));
  if (!cases.some(isAdmitted)) return skipped("the project has admitted no case yet");

  const importers = await importersOf(filesAt(bench.git, revision), await bench.git.listFiles(revision), changed);
  const { mode } = policy.checks.cases;
  const inquiry = new Inquiry(context);
  const plan = await inquiry.attempt(async () => {
    const root = await freshFolder(inquiry, revision);
    context.progress("Running the matching cases");
    const place = {
      root,
      home: bench.home,
      readable: bench.objectDirs,
      sandbox,
      signal,
      timeoutMs: milliseconds(policy.checks.timeout),
    };
    const scope = scopeOf(cases, { paths: changed, importers });
    return runPlan(place, { ...scope, mode, revision, projectRoot: gate.projectRoot, progress: () => {} });
  });

  const own = inquiry.judgement();
  const objections = mode === "gate" ? [...own.reasons, ...(plan ? objectionsTo(plan) : [])] : [];
  const reasons = [...earlier.reasons, ...objections];
  const check = plan ? checkOf(plan, notRun(subject, "")) : notRun(subject, "the set-up failed");
  return {
    verdict: verdictOf(reasons),
    reasons,
    checks: [...earlier.checks, ...own.checks, check],
    plan: plan && abridged(plan),
  };
}

/** A partial plan is `blocked` like a blocked one: either takes a person's waiver. */
function objectionsTo({ verdict, reason, cases }: PlanRun): Reason[] {
  if (verdict === "pass") return [];
  const gaps = cases.filter((each) => (verdict === "fail" ? each.verdict === "fail" : each.verdict !== "pass"));
  const message = [reason, ...gaps.slice(0, CASES_NAMED).map(describeGap)].join("\n");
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

function checkOf({ verdict, reason, cases, environment }: PlanRun, check: Check): Check {
  const duration_ms = cases.reduce((sum, each) => sum + each.duration_ms, 0);
  const log = cases.map(({ id, verdict }) => `${verdict} ${id}`).join("\n");
  return { ...check, environment, result: verdict === "partial" ? "unobserved" : verdict, reason, duration_ms, log };
}

/** Images and whole logs stay in the evidence folder, under the run's id. */
function abridged(plan: PlanRun): PlanRun {
  const cases = plan.cases.map((each) => ({
    ...each,
    log: each.verdict === "pass" ? "" : lastLines(each.log, 30),
    expectations: each.expectations.map((expectation) => ({ ...expectation, attachments: [] })),
  }));
  return { ...plan, cases };
}
