import type { ProvenTest } from "../../core/records/evidence.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";
import {
  failsUnexplained,
  listTestFiles,
  lookUpTest,
  newFailedSteps,
  newFileErrors,
  newTampering,
  type ObservedTest,
  provenTest,
  type Results,
  withOutcome,
} from "./results.ts";
import type { SuiteRuns } from "./suite-runs.ts";

type OldTestResult = "kept" | "broke" | "flaky" | "notRun" | "expectationChanged" | "testsRemoved";
const BAD_RESULTS = ["broke", "expectationChanged", "testsRemoved", "notRun", "flaky"] as const;

/** Checks that every test which passed on the base still runs and passes with the fix. */
export async function judgeOldTests(builder: JudgementBuilder, runs: SuiteRuns): Promise<ProvenTest[]> {
  const { suite, before, after, green } = runs;
  const passed = withOutcome(before, "passed");
  const failing = passed.filter((test) => lookUpTest(after.results, test).outcome === "failed");
  // A failure is blamed on the patch only if it happens twice.
  const again = failing.length > 0 ? await after.repeat(listTestFiles(failing)) : after.results;

  const classified = passed.map((test) => {
    const onFix = lookUpTest(after.results, test);
    const isFlaky = onFix.outcome === "failed" && lookUpTest(again, test).outcome === "passed";
    return { test, onFix, result: isFlaky ? "flaky" : classifyOldTest(onFix, runs) };
  });
  for (const badResult of BAD_RESULTS) {
    const tests = classified.filter(({ result }) => result === badResult).map(({ onFix }) => onFix);
    builder.addReasonIfAny(tests, because[badResult]);
  }
  judgeWholeRun(builder, runs, listTestFiles(failing));

  const harmed = classified.filter(({ result }) => result !== "kept");
  const oldFailures = withOutcome(before, "failed").filter((test) => lookUpAsPatched(test, runs).outcome !== "passed");
  const unloadable = [...before.fileErrors.keys()]
    .filter((file) => (runs.affectedFiles.has(file) ? green : after).results.fileErrors.has(file))
    .map((file) => lookUpTest(before, { id: file, file, name: "" }));
  return [
    ...harmed.map(({ test, onFix, result }) =>
      provenTest(suite, "broken", test, result === "testsRemoved" ? lookUpAsPatched(onFix, runs) : onFix),
    ),
    ...[...oldFailures, ...unloadable].map((test) =>
      provenTest(suite, "old_failure", test, lookUpAsPatched(test, runs)),
    ),
  ];
}

/** The result of a test in the patch's own version, which may be edited or deleted. */
function lookUpAsPatched(test: ObservedTest, { affectedFiles, green, after }: SuiteRuns): ObservedTest {
  return lookUpTest((affectedFiles.has(test.file) ? green : after).results, test);
}

/** `onFix` is the base's version of a test, run on the fix. */
function classifyOldTest(onFix: ObservedTest, runs: SuiteRuns): OldTestResult {
  const patched = lookUpAsPatched(onFix, runs).outcome;
  if (onFix.outcome === "failed") return patched === "failed" ? "broke" : "expectationChanged";
  if (onFix.outcome === "flaky" || patched === "flaky") return "flaky";
  if (onFix.outcome !== "passed") return "notRun";
  // An edited test that fails is one of the patch's own, and is judged with those.
  return patched === "passed" || patched === "failed" || hasMoved(onFix, runs) || isRetitled(onFix, runs)
    ? "kept"
    : "testsRemoved";
}

/** Whether a test of the same name passes in another file. */
function hasMoved({ name }: ObservedTest, { before, green }: SuiteRuns): boolean {
  return withOutcome(green.results, "passed").some((test) => test.name === name && !before.tests.has(test.id));
}

/** Whether each title that the test's file lost has a new one, which passes with and without the fix. */
function isRetitled({ file }: ObservedTest, { before, green, red }: SuiteRuns): boolean {
  const passedIn = (results: Results): ObservedTest[] =>
    withOutcome(results, "passed").filter((test) => test.file === file);
  const lost = passedIn(before).filter((test) => lookUpTest(green.results, test).outcome !== "passed");
  const gained = passedIn(green.results).filter(
    (test) => !before.tests.has(test.id) && red?.results.tests.get(test.id)?.outcome === "passed",
  );
  return lost.every(({ id }) => !green.results.tests.has(id)) && gained.length >= lost.length;
}

/** Reports failures of no single test: crashed files, tampering, and a test command that fails by itself. */
function judgeWholeRun(
  builder: JudgementBuilder,
  { before, after, green, affectedFiles }: SuiteRuns,
  reported: string[],
): void {
  const crashed = newFileErrors(before, after.results).filter(({ file }) => !affectedFiles.has(file));
  const unreported = crashed.filter(({ file }) => !reported.includes(file));
  builder.addReasonIfAny(unreported, because.broke);
  builder.addReasonIfAny(newTampering(before, after.results, green.results), because.disarmed);
  builder.addNotes(before.notes);
  judgeOtherSteps(builder, before, after.results, green.results);
}

/** Judges what the command does besides running tests. */
function judgeOtherSteps(builder: JudgementBuilder, before: Results, after: Results, green: Results): void {
  builder.addNotes(before.failedSteps?.map((step) => `\`${step}\` already fails on the base, so it does not count.`));
  const broken = [green, after].find((results) => newFailedSteps(before, results).length > 0);
  if (broken) builder.addReason(because.stepsFailed(broken.check, newFailedSteps(before, broken)));

  if (before.isStopped ?? failsUnexplained(before)) {
    builder.addNotes(["A step of the test command fails on the base, outside any test. No step after it was run."]);
  } else if (failsUnexplained(after) && after.isStopped !== false) {
    builder.addReason(because.testCommandFailed(after.check));
  }
}
