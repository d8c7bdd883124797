import { unmetConditions } from "../../core/cases/case.ts";
import { type CaseResult, type CaseRun, type PlanRun, planVerdict } from "../../core/cases/plan.ts";
import { count, listOf } from "../../core/text.ts";
import { digest, newId } from "../../system/ids.ts";
import { environmentOf } from "../execute.ts";
import { appendRun, type LedgerEntry, readLedger } from "./evidence.ts";
import { caseDigest, flakyCases } from "./flaky.ts";
import type { LoadedCase } from "./load.ts";
import { type CaseContext, exclusiveNeeds, runCase } from "./run/index.ts";
import type { Choice, Scope } from "./scope.ts";

/** Cases mostly wait, so this does not follow the number of cores. */
const DEFAULT_JOBS = 4;

export interface PlanRequest extends Scope, Pick<PlanRun, "mode" | "revision"> {
  /** The project, whose .hearsay folder keeps the evidence. */
  projectRoot: string;
  jobs?: number;
  /** Runs of each case, to bring flakiness out. */
  repeat?: number;
  progress(done: number, total: number): void;
}

/** Runs the chosen cases, adds the run to the evidence, and gives the plan's verdict. */
export async function runPlan(context: CaseContext, request: PlanRequest): Promise<PlanRun> {
  const { projectRoot, mode, revision, uncovered, drafts, jobs = DEFAULT_JOBS, repeat = 1 } = request;
  const started = {
    run_id: newId("v"),
    started_at: new Date().toISOString(),
    environment: environmentOf(context.sandbox.name),
  };
  const choices = request.choices.toSorted((a, b) =>
    `${a.loaded.priority} ${a.loaded.id}`.localeCompare(`${b.loaded.priority} ${b.loaded.id}`),
  );
  // Two verdicts are flakiness only under the same conditions, and a working tree is not a fresh checkout.
  const conditions = `${revision} ${digest([started.environment, context.root === projectRoot]).slice(0, 8)}`;
  const entries: LedgerEntry[] = [];
  let done = 0;

  const runs = await sideBySide(
    choices,
    jobs,
    ({ loaded }) => exclusiveNeeds(context, loaded),
    async (choice) => {
      const { loaded } = choice;
      let shown: CaseRun | undefined;
      for (let round = 0; round < repeat || !shown; round++) {
        const run = refusal(loaded) ?? (await runCase(context, loaded));
        entries.push({
          run_id: started.run_id,
          id: loaded.id,
          digest: caseDigest(loaded),
          // Its baselines are those of the commit that it was read from.
          revision: conditions + loaded.source.label,
          verdict: run.verdict,
        });
        if (!shown || shown.verdict === "pass") shown = run;
      }
      request.progress(++done, choices.length);
      return { choice, run: shown };
    },
  );

  const flaky = flakyCases([...(await readLedger(projectRoot)), ...entries]);
  const cases = runs.map(({ choice, run }) => resultOf(choice, run, flaky));
  const verdict = planVerdict(cases);
  const plan: PlanRun = {
    ...started,
    verdict,
    reason: explain(cases, request),
    mode,
    revision,
    cases,
    uncovered,
    drafts,
  };
  if (cases.length > 0) await appendRun(projectRoot, plan, entries);
  return plan;
}

/** A case that may not run is `blocked`, and nothing of it is started. */
function refusal({ status, constraints }: LoadedCase): CaseRun | undefined {
  const unmet = unmetConditions(constraints);
  if (status !== "blocked" && unmet.length === 0) return undefined;
  const reason =
    unmet.length > 0
      ? `It uses ${constraints.data} data, and its constraints lack ${listOf(unmet)}.`
      : "Its status is blocked.";
  return { verdict: "blocked", reason, handle: null, expectations: [], log: "", duration_ms: 0 };
}

function resultOf({ loaded, because }: Choice, run: CaseRun, flakyDigests: ReadonlySet<string>): CaseResult {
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

function explain(cases: readonly CaseResult[], { drafts, uncovered }: Scope): string | null {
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

/** Does `work` on up to `limit` items at once, never on two that share a need. No work is left running at the end. */
export async function sideBySide<Item, Result>(
  items: readonly Item[],
  limit: number,
  needsOf: (item: Item) => readonly string[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const waiting = items.map((item, index) => ({ item, index, needs: needsOf(item) }));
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
