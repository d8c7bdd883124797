import { unmetConditions } from "../../core/cases/case.ts";
import { type CaseResult, type CaseRun, type PlanRun, planVerdict } from "../../core/cases/plan.ts";
import { count, listOf } from "../../core/text.ts";
import { digest, newId } from "../../system/ids.ts";
import { describeEnvironment } from "../execute.ts";
import { appendRun, caseDigest, flakyCases, type LedgerEntry, readLedger } from "./evidence.ts";
import type { LoadedCase } from "./load.ts";
import { type CaseContext, listExclusiveResources, runCase } from "./run/index.ts";
import type { ChosenCase, Scope } from "./scope.ts";

/** Cases spend most of their time waiting, so this does not depend on the number of cores. */
const DEFAULT_JOBS = 4;

export interface PlanRequest extends Scope, Pick<PlanRun, "mode" | "revision"> {
  /** The project, whose .hearsay folder keeps the evidence. */
  projectRoot: string;
  jobs?: number;
  /** How many times to run each case, in order to find flaky ones. */
  repeat?: number;
  progress(done: number, total: number): void;
}

/** Runs the chosen cases, adds the run to the evidence, and gives the plan's verdict. */
export async function runPlan(context: CaseContext, request: PlanRequest): Promise<PlanRun> {
  const { projectRoot, mode, revision, uncovered, drafts, jobs = DEFAULT_JOBS, repeat = 1 } = request;
  const started = {
    run_id: newId("v"),
    started_at: new Date().toISOString(),
    environment: describeEnvironment(context.sandbox.name),
  };
  const choices = request.choices.toSorted((a, b) =>
    `${a.loaded.priority} ${a.loaded.id}`.localeCompare(`${b.loaded.priority} ${b.loaded.id}`),
  );
  // Two verdicts are flakiness only under the same conditions, and a working tree is not a fresh checkout.
  const conditions = `${revision} ${digest([started.environment, context.root === projectRoot]).slice(0, 8)}`;
  const entries: LedgerEntry[] = [];
  let done = 0;

  const runs = await runInParallel(
    choices,
    jobs,
    ({ loaded }) => listExclusiveResources(context, loaded),
    async (choice) => {
      const { loaded } = choice;
      let reported: CaseRun | undefined;
      for (let round = 0; round < repeat || !reported; round++) {
        const run = refuseIfBlocked(loaded) ?? (await runCase(context, loaded));
        entries.push({
          run_id: started.run_id,
          id: loaded.id,
          digest: caseDigest(loaded),
          // Its baselines are those of the commit that it was read from.
          revision: conditions + loaded.source.label,
          verdict: run.verdict,
        });
        if (!reported || reported.verdict === "pass") reported = run;
      }
      request.progress(++done, choices.length);
      return { choice, run: reported };
    },
  );

  const flaky = flakyCases([...(await readLedger(projectRoot)), ...entries]);
  const cases = runs.map(({ choice, run }) => toCaseResult(choice, run, flaky));
  const verdict = planVerdict(cases);
  const reason = describePlanGaps(cases, request);
  const plan: PlanRun = { ...started, verdict, reason, mode, revision, cases, uncovered, drafts };
  if (cases.length > 0) await appendRun(projectRoot, plan, entries);
  return plan;
}

/** A case that may not run is `blocked`, and nothing of it is started. */
function refuseIfBlocked({ status, constraints }: LoadedCase): CaseRun | undefined {
  const unmet = unmetConditions(constraints);
  if (status !== "blocked" && unmet.length === 0) return undefined;
  const reason =
    unmet.length > 0
      ? `It uses ${constraints.data} data, and its constraints lack ${listOf(unmet)}.`
      : "Its status is blocked.";
  return { verdict: "blocked", reason, handle: null, expectations: [], log: "", duration_ms: 0 };
}

function toCaseResult({ loaded, because }: ChosenCase, run: CaseRun, flakyDigests: ReadonlySet<string>): CaseResult {
  const { id, file, scenario = null, priority, status } = loaded;
  const own = caseDigest(loaded);
  const flaky = status === "flaky" || flakyDigests.has(own);
  const result: CaseResult = { id, ...run, file, scenario, priority, chosen_because: because, digest: own, flaky };
  if (!flaky || run.verdict === "blocked") return result;
  const why = status === "flaky" ? "Its status is flaky" : "It has given two verdicts on one revision";
  return {
    ...result,
    verdict: "unobserved",
    reason: `${why}, so this run's ${run.verdict} does not count. Mend it, then admit it again.`,
  };
}

function describePlanGaps(cases: readonly CaseResult[], { drafts, uncovered }: Scope): string | null {
  if (cases.length === 0) {
    if (uncovered.length > 0) return "No admitted case covers the change, and there is no P0 or P1 case to widen to.";
    return drafts.length > 0
      ? "Drafts are part of no plan, so nothing was run."
      : "No case was chosen, so nothing was shown.";
  }
  const gaps = (["fail", "blocked", "unobserved"] as const).flatMap((verdict) => {
    const amount = cases.filter((each) => each.verdict === verdict).length;
    return amount > 0 ? `${amount} ${verdict === "fail" ? "failed" : verdict}` : [];
  });
  return gaps.length > 0 ? `Of ${count(cases.length, "case")}: ${listOf(gaps)}.` : null;
}

/**
 * Runs `work` on up to `limit` items at once, but never on two that need the same resource, such as a port. It waits
 * for all started work before it returns or throws.
 */
export async function runInParallel<Item, Result>(
  items: readonly Item[],
  limit: number,
  listResources: (item: Item) => readonly string[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const waiting = items.map((item, index) => ({ item, index, needs: listResources(item) }));
  const running = new Map<Promise<void>, readonly string[]>();
  const results: Result[] = [];
  try {
    while (waiting.length > 0 || running.size > 0) {
      const taken = new Set([...running.values()].flat());
      const at = running.size < limit ? waiting.findIndex(({ needs }) => !needs.some((need) => taken.has(need))) : -1;
      const [next] = at < 0 ? [] : waiting.splice(at, 1);
      if (!next) {
        await Promise.race(running.keys());
        continue;
      }
      const done: Promise<void> = work(next.item).then((result) => {
        results[next.index] = result;
        running.delete(done);
      });
      running.set(done, next.needs);
    }
  } finally {
    await Promise.allSettled(running.keys());
  }
  return results;
}
