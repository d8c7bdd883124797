import type { ProvenTest } from "../../core/records/evidence.ts";
import { Budget } from "../suspicions/running/budget.ts";
import type { Trial, TrialResult, Trials } from "../suspicions/running/trials.ts";
import { commitWithDonorTests } from "./graft.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { withOutcome } from "./results.ts";
import type { SuiteRuns } from "./suite-runs.ts";

/** Lets experiments run in the proof's own checkouts. Each run starts by undoing what the last one left there. */
export function createTrials(
  builder: JudgementBuilder,
  head: string,
  allRuns: readonly SuiteRuns[],
  regression: readonly ProvenTest[],
): Trials {
  const { bench } = builder.context;
  const budget = new Budget({
    proofMs: performance.now() - builder.startedAt,
    runMs: allRuns.reduce((sum, { red }) => sum + (red?.results.check.duration_ms ?? 0), 0),
  });

  async function runSuite(runs: SuiteRuns, altered: string, trial: Trial): Promise<TrialResult[]> {
    const { suite, red, fixCheckout, affectedFiles } = runs;
    const only = [...new Set(trial.only)].filter((file) => affectedFiles.has(file));
    if (!red || only.length === 0) return [];
    const paths = trial.files.map(([path]) => path);
    const mixedFiles = paths.filter((path) => !suite.runner.isTestPath(path) && suite.runner.mixesTests?.(path));
    const testFiles = paths.filter((path) => !mixedFiles.includes(path));
    const isOld = trial.source === "old";
    const grafted = isOld
      ? await commitWithDonorTests(bench, suite.runner, { source: red.commit, donor: altered, testFiles, mixedFiles })
      : altered;
    const checkout = isOld ? red.checkout : fixCheckout;
    const { tests } = await checkout.runTests({ name: trial.name, grafted, only, timeoutMs: budget.timeoutMs });
    return [...tests.values()];
  }

  return {
    budget,
    regression,
    passing: allRuns.flatMap(({ green, affectedFiles }) =>
      withOutcome(green.results, "passed").filter(({ file }) => affectedFiles.has(file)),
    ),
    async run(trial) {
      const [started, listed] = [performance.now(), builder.checks.length];
      try {
        const tree = await bench.writeFiles(head, trial.files);
        const altered = await bench.commit({ tree, parents: [head], message: trial.name });
        const results: TrialResult[] = [];
        for (const runs of allRuns) results.push(...(await runSuite(runs, altered, trial)));
        return results;
      } catch (error) {
        if (error instanceof CannotContinue) return [];
        throw error;
      } finally {
        // These runs are of code that nobody proposed, so they are no checks of the patch.
        builder.checks.splice(listed);
        budget.spend(performance.now() - started);
      }
    },
  };
}
