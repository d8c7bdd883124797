import type { ProofClaim } from "../../core/records/evidence.ts";
import type { FileChange } from "../../system/git/git.ts";
import { languageOf } from "../syntax/index.ts";
import { findAffectedTestFiles } from "./affected-tests.ts";
import type { BaseRun } from "./base-run.ts";
import { findBuildFailure, isBuildFailure, resultsOfFailedBuild, spreadBuildFailure } from "./compile-errors.ts";
import type { Suite } from "./detect.ts";
import { commitWithDonorTests } from "./graft.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { runOnOldSource } from "./old-source-run.ts";
import { asRepeatable, type RepeatableRun, runRepeatable } from "./repeatable-run.ts";
import { listTestFiles, lookUpTest, newFileErrors, type Results, withOutcome } from "./results.ts";
import { SuiteCheckout } from "./suite-checkout.ts";
import { readTestEdits, type TestEdits } from "./test-edits/index.ts";
import { findUnsteadyTests, type Unsteady } from "./unsteady-tests.ts";
import { alignNames } from "./varying-names.ts";

export interface Patch {
  base: string;
  head: string;
  claim: ProofClaim;
  changes: readonly FileChange[];
  /** The patch's changes to the test set-up. If there are any, the tests run only because an owner has waived them. */
  setupChanges: readonly string[];
}

/** The runs by which one suite judges a patch. A regression test fails in `red` and passes in `green`. */
export interface SuiteRuns {
  suite: Suite;
  /** The whole suite on the base. */
  before: Results;
  /** The whole suite on the fix, with the base's version of every test, helper and fixture that the base has. */
  after: RepeatableRun;
  /** The patch's tests on the fix. It covers at least `affectedFiles`. */
  green: RepeatableRun;
  /** The patch's tests on the old source. Undefined when the patch affects no test, or nothing depends on it. */
  red: RepeatableRun | undefined;
  /** The test files whose results the patch's tests may change. */
  affectedFiles: ReadonlySet<string>;
  /** The tests, helpers and fixtures that the patch adds or edits. */
  testFiles: string[];
  edits: TestEdits;
  /** By id, the old tests that both fail and pass with the patch. */
  unsteady: ReadonlyMap<string, Unsteady>;
  fixCheckout: SuiteCheckout;
}

/** Runs the whole suite on the fix, and then the tests that the patch affects, on the fix and on the old source. */
export async function runSuiteOnPatch(builder: JudgementBuilder, baseRun: BaseRun, patch: Patch): Promise<SuiteRuns> {
  const { bench } = builder.context;
  const { suite, checkout: baseCheckout } = baseRun;
  const { runner } = suite;
  const { base, head, changes, claim } = patch;
  const fixCheckout = new SuiteCheckout(builder, suite, head);

  const entries = new Set(baseRun.results.files);
  const isTest = (path: string): boolean =>
    runner.isTestPath(path) || (entries.has(path) && !runner.mixesTests?.(path));
  const paths = changes.map(({ path }) => path);
  const builtWith = (path: string): string[] =>
    baseRun.results.files.filter((file) => runner.sharesBuild?.(file, path));
  // A new file that is compiled with the base's tests can change them, so it counts as an edit.
  const edited = changes
    .filter(({ path, change }) => isTest(path) && (change !== "added" || builtWith(path).length > 0))
    .map(({ path }) => path);
  const mixedFiles = paths.filter((path) => !isTest(path) && runner.mixesTests?.(path));
  const withBaseTests = await commitWithDonorTests(bench, runner, {
    source: head,
    donor: base,
    testFiles: edited,
    mixedFiles,
  });
  const wholeRun = { name: "the suite on the fix", grafted: withBaseTests };
  const oldFiles = baseRun.results.files;
  // The old tests may not compile with a changed interface. The patch's own versions then have to stand in for all.
  const recover = (error: unknown): Promise<Results> =>
    withBaseTests === head
      ? Promise.reject(error)
      : resultsOfFailedBuild(builder, error, { commit: withBaseTests, files: oldFiles });
  const onFix = spreadBuildFailure(await fixCheckout.runTests(wholeRun).catch(recover), oldFiles);
  const before = await baseRun.confirm(alignNames(onFix, baseRun.results));
  const after = asRepeatable(fixCheckout, wholeRun, alignNames(onFix, before), recover);
  const unbuilt = withBaseTests !== head && findBuildFailure(onFix) ? oldFiles : [];

  for (const file of after.results.files) entries.add(file);
  const testFiles = paths.filter(isTest);
  const affected = await findAffectedTestFiles(bench.git, head, [...testFiles, ...mixedFiles], { entries, isTest });
  const compiled = edited.filter((path) => builtWith(path).length > 0);
  const filesWithTests = new Set(listTestFiles([...before.tests.values()]));
  // Tests that are compiled with a helper can use it without naming its file, so all of them are affected.
  const users = compiled.filter((path) => before.files.includes(path) && !filesWithTests.has(path)).flatMap(builtWith);
  // An old test that no longer compiles takes the rest of its package with it, so they run again beside its new version.
  const alongside = compiled.flatMap(builtWith).filter((file) => isBuildFailure(after.results.fileErrors.get(file)));
  const withNewResults = listFilesWithNewResults(before, after.results);
  const added = unbuilt.length > 0 ? testFiles.filter((path) => languageOf(path) && !edited.includes(path)) : [];
  const only = [
    ...new Set([...affected, ...compiled, ...users, ...alongside, ...withNewResults, ...unbuilt, ...added]),
  ];
  const kept = testFiles.filter((path) => !changes.some((each) => each.path === path && each.change === "deleted"));
  const runnable = only.filter((file) => kept.includes(file) || !testFiles.includes(file));

  let green = runnable.length === 0 ? withoutResults(after, only) : after;
  if (runnable.length > 0 && withBaseTests !== head)
    green = await runRepeatable(fixCheckout, {
      name: "the patch's tests on the fix",
      grafted: head,
      only: runnable,
      withCheckers: true,
    });
  green = {
    ...green,
    results: spreadBuildFailure(
      green.results,
      runnable.filter((file) => unbuilt.includes(file)),
    ),
  };
  // With no claim, the old source only tells a corrected expectation from a loosened one.
  const needsRed = runnable.length > 0 && (claim !== "none" || withBaseTests !== head);
  const tests = { testFiles, mixedFiles, only: runnable, before, green };
  const red = needsRed ? await runOnOldSource(builder, baseRun, patch, tests) : undefined;

  const harmed = withOutcome(before, "passed").filter(
    (test) =>
      only.includes(test.file) && [after, green].some((run) => lookUpTest(run.results, test).outcome !== "passed"),
  );
  const tested = [...paths.filter((path) => entries.has(path) || kept.includes(path)), ...listTestFiles(harmed)];
  const edits = await readTestEdits(bench.git, { base: withBaseTests, head }, tested);
  const onBase = asRepeatable(baseCheckout, { name: "the suite on the base", grafted: base }, before);
  const unsteady = await findUnsteadyTests({ onBase, after, green }, edits, [...unbuilt, ...alongside]);
  return {
    suite,
    before,
    after,
    green,
    red,
    affectedFiles: new Set(only),
    testFiles: kept,
    edits,
    unsteady,
    fixCheckout,
  };
}

/** The run as it would be with `files` deleted. */
function withoutResults({ results, ...run }: RepeatableRun, files: readonly string[]): RepeatableRun {
  const tests = new Map([...results.tests].filter(([, { file }]) => !files.includes(file)));
  return { ...run, results: { ...results, tests } };
}

/** Files in which the fix shows a test that the base lacks, or passes one that failed there. */
function listFilesWithNewResults(before: Results, after: Results): string[] {
  const newResults = [...after.tests.values()].filter((test) => {
    const { outcome } = lookUpTest(before, test);
    return outcome === "absent" || (outcome === "failed" && test.outcome === "passed");
  });
  return listTestFiles([
    ...newResults,
    ...newFileErrors(before, after).filter(({ file }) => !before.files.includes(file)),
  ]);
}
