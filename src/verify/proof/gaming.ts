import type { Proof, ProvenTest } from "../../core/records/evidence.ts";
import { findSuspicions } from "../suspicions/index.ts";
import type { VariantRunner } from "../suspicions/unneeded-code.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { listTestFiles, lookUpTest, withOutcome } from "./results.ts";
import type { SuiteRuns } from "./suite-runs.ts";

/** A fix with a hunk removed may hang, so its run is limited to three times the run on the old source, plus 5 s. */
const VARIANT_TIMEOUT = { factor: 3, extraMs: 5000 };

/** Looks for signs that a patch only satisfies its regression test, say by hard-coding the expected value. */
export async function checkForGaming(
  builder: JudgementBuilder,
  { base, head }: Pick<Proof, "base" | "head">,
  allRuns: readonly SuiteRuns[],
  tests: readonly ProvenTest[],
): Promise<Proof["suspicions"]> {
  const { bench } = builder.context;
  const regression = tests.filter(({ role }) => role === "regression");
  if (regression.length === 0) return [];
  const runners = allRuns.map(({ suite }) => suite.runner);
  const testFiles = allRuns.flatMap((runs) => runs.testFiles);
  const changes = await bench.git.changes(base, head);
  return findSuspicions(
    bench,
    {
      base,
      head,
      paths: changes.filter(({ change }) => change !== "deleted").map(({ path }) => path),
      testFiles: listTestFiles(regression),
      isTest: (path) => testFiles.includes(path) || runners.some((runner) => runner.isTestPath(path)),
      graftTests: (path, source, donor) =>
        runners.reduce((text, runner) => runner.graftTests?.(path, text, donor) ?? text, source),
    },
    builder.unwaivedReason ? undefined : createVariantRunner(allRuns),
  );
}

function createVariantRunner(allRuns: readonly SuiteRuns[]): VariantRunner {
  const tested = allRuns.filter(({ red }) => red);
  const durationOf = ({ red }: SuiteRuns): number => red?.results.check.duration_ms ?? 0;
  return {
    suiteMs: allRuns.reduce((sum, { after }) => sum + after.results.check.duration_ms, 0),
    narrowedMs: tested.reduce((sum, runs) => sum + durationOf(runs), 0),
    async passes(grafted, name) {
      for (const runs of tested) {
        const needed = withOutcome(runs.green.results, "passed").filter(({ file }) => runs.affectedFiles.has(file));
        if (needed.length === 0) continue;
        const timeoutMs = durationOf(runs) * VARIANT_TIMEOUT.factor + VARIANT_TIMEOUT.extraMs;
        try {
          const results = await runs.fixCheckout.runTests({ name, grafted, only: listTestFiles(needed), timeoutMs });
          if (needed.some((test) => lookUpTest(results, test).outcome !== "passed")) return false;
        } catch (error) {
          if (error instanceof CannotContinue) return false;
          throw error;
        }
      }
      return true;
    },
  };
}
