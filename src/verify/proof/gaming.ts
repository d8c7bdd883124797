import type { Proof, ProvenTest } from "../../core/records/evidence.ts";
import type { InspectedPatch } from "../suspicions/edits.ts";
import { findSuspicions } from "../suspicions/index.ts";
import { runExperiments } from "../suspicions/running/index.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { listTestFiles } from "./results.ts";
import type { SuiteRuns } from "./suite-runs.ts";
import { createTrials } from "./trials.ts";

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
  const patch: InspectedPatch = {
    base,
    head,
    paths: changes.filter(({ change }) => change !== "deleted").map(({ path }) => path),
    testFiles: listTestFiles(regression),
    testNames: regression.map(({ name }) => name),
    isTest: (path) => testFiles.includes(path) || runners.some((runner) => runner.isTestPath(path)),
    async graftTests(path, source, donor) {
      let text = source;
      for (const runner of runners) text = (await runner.graftTests?.(path, text, donor)) ?? text;
      return text;
    },
  };
  if (builder.unwaivedReason) return findSuspicions(bench, patch);
  const { suspicions, notes } = await runExperiments(
    bench.git,
    patch,
    createTrials(builder, head, allRuns, regression),
  );
  builder.addNotes(notes);
  return findSuspicions(bench, patch, suspicions);
}
