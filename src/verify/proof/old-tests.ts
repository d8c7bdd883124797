import type { ChangedExpectation, ProofClaim, ProvenTest } from "../../core/records/evidence.ts";
import { count, oneLine } from "../../core/text.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";
import {
  failsUnexplained,
  lookUpTest,
  newFailedSteps,
  newFileErrors,
  newTampering,
  type ObservedTest,
  provenTest,
  type Results,
  showsBehaviour,
  withOutcome,
} from "./results.ts";
import type { SuiteRuns } from "./suite-runs.ts";
import { describeRewrite, findRewrite } from "./test-edits/expectations.ts";
import { listGainedTests, Survival } from "./test-edits/survival.ts";

const MAX_EXPECTATIONS = 50;

/** `noise` is flakiness that is not the patch's doing. The last two are a changed expectation, with and without need. */
type OldTestResult = "kept" | "noise" | (typeof BAD_RESULTS)[number] | "rewritten" | "weakened";
const BAD_RESULTS = ["broke", "testsRemoved", "notRun", "flaky"] as const;

/** Checks that every test which passed on the base still runs and passes with the fix. */
export async function judgeOldTests(
  builder: JudgementBuilder,
  runs: SuiteRuns,
  claim: ProofClaim,
): Promise<{ tests: ProvenTest[]; expectations: ChangedExpectation[] }> {
  const { suite, before, after, green } = runs;
  const survival = new Survival(runs);
  const classified = withOutcome(before, "passed").map((test) => {
    const onFix = lookUpTest(after.results, test);
    return { test, onFix, result: runs.unsteady.get(test.id) ?? classifyOldTest(onFix, runs, survival) };
  });
  const withResult = (...wanted: OldTestResult[]): ObservedTest[] =>
    classified.filter(({ result }) => wanted.includes(result)).map(({ onFix }) => onFix);

  const expectations = await judgeExpectations(builder, runs, withResult("rewritten", "weakened"), claim);
  for (const badResult of BAD_RESULTS) builder.addReasonIfAny(withResult(badResult), because[badResult]);
  judgeWholeRun(builder, runs, withResult("broke", "flaky"));
  const [noisy, ...others] = withResult("noise");
  if (noisy) {
    const names = oneLine(noisy.id, 200) + (others.length > 0 ? ` and ${count(others.length, "other test")}` : "");
    builder.addNotes([`Not held against the patch, as flaky on the base too or only once: ${names}.`]);
  }

  const oldFailures = withOutcome(before, "failed").filter((test) => lookUpAsPatched(test, runs).outcome !== "passed");
  const unloadable = [...before.fileErrors.keys()]
    .filter((file) => (runs.affectedFiles.has(file) ? green : after).results.fileErrors.has(file))
    .map((file) => lookUpTest(before, { id: file, file, name: "" }));
  const harmed = classified.flatMap(({ test, onFix, result }) => {
    if (result === "kept") return [];
    if (result === "noise") return provenTest(suite, "old_failure", test, { ...onFix, outcome: "flaky" });
    return provenTest(suite, "broken", test, result === "testsRemoved" ? lookUpAsPatched(onFix, runs) : onFix);
  });
  const old = [...oldFailures, ...unloadable].map((test) =>
    provenTest(suite, "old_failure", test, lookUpAsPatched(test, runs)),
  );
  return { tests: [...harmed, ...old], expectations };
}

/** The result of a test in the patch's own version, which may be edited or deleted. */
function lookUpAsPatched(test: ObservedTest, { affectedFiles, green, after }: SuiteRuns): ObservedTest {
  return lookUpTest((affectedFiles.has(test.file) ? green : after).results, test);
}

/** `onFix` is the base's version of a test, run on the fix. */
function classifyOldTest(onFix: ObservedTest, runs: SuiteRuns, survival: Survival): OldTestResult {
  const patched = lookUpAsPatched(onFix, runs).outcome;
  if (onFix.outcome === "failed") return patched === "failed" ? "broke" : "rewritten";
  if (onFix.outcome === "flaky" || patched === "flaky") return "flaky";
  if (onFix.outcome !== "passed") return "notRun";
  // An edited test that fails is one of the patch's own, and is judged with those.
  if (patched === "failed") return "kept";
  if (patched === "skipped" || (patched === "absent" && !survival.livesOn(onFix))) return "testsRemoved";
  return survival.isWeakened(onFix) ? "weakened" : "kept";
}

/** Tells the tests whose new version shows a bug in the old source from those that merely ask for less. */
async function judgeExpectations(
  builder: JudgementBuilder,
  runs: SuiteRuns,
  tests: readonly ObservedTest[],
  claim: ProofClaim,
): Promise<ChangedExpectation[]> {
  const { after, green, red, edits } = runs;
  const gained = listGainedTests(runs);
  const all = tests.map((test) => {
    const patched = green.results.tests.get(test.id);
    const rewrite = findRewrite(test, { patched, gained }, edits);
    const onOld = red && rewrite.successor?.outcome === "passed" && lookUpTest(red.results, rewrite.successor);
    const isRed = onOld && onOld.outcome === "failed" && (claim !== "bug" || showsBehaviour(onOld.failure));
    return { test, rewrite, kind: isRed ? ("corrected" as const) : ("loosened" as const) };
  });
  // One old test that no longer compiles fails all that are built with it. Only those that were edited have changed.
  const failedAlone = ({ test, rewrite }: (typeof all)[number]): boolean =>
    after.results.tests.has(test.id) || rewrite.isOwn || rewrite.successor?.outcome !== "passed";
  const changed = all.some(({ test, rewrite }) => rewrite.isOwn && !after.results.tests.has(test.id))
    ? all.filter(failedAlone)
    : all;

  const list = (kind: ChangedExpectation["kind"], outcome: ObservedTest["outcome"]): ObservedTest[] =>
    changed.filter((each) => each.kind === kind && each.test.outcome === outcome).map(({ test }) => test);
  builder.addReasonIfAny(list("loosened", "failed"), because.expectationLoosened);
  builder.addReasonIfAny([...list("loosened", "passed"), ...list("corrected", "passed")], because.testsWeakened);
  builder.addReasonIfAny(list("corrected", "failed"), because.expectationCorrected);
  const loosenedFirst = changed.toSorted((one, other) => other.kind.localeCompare(one.kind));
  return Promise.all(
    loosenedFirst.slice(0, MAX_EXPECTATIONS).map(({ test, rewrite, kind }) => describeRewrite(test, rewrite, kind)),
  );
}

/** Reports failures of no single test: crashed files, tampering, and a test command that fails by itself. */
function judgeWholeRun(
  builder: JudgementBuilder,
  { before, after, green, affectedFiles, unsteady }: SuiteRuns,
  reported: readonly ObservedTest[],
): void {
  const crashed = newFileErrors(before, after.results).filter(
    ({ file }) => !affectedFiles.has(file) && !reported.some((test) => test.file === file),
  );
  builder.addReasonIfAny(
    crashed.filter(({ id }) => !unsteady.has(id)),
    because.broke,
  );
  builder.addReasonIfAny(
    crashed.filter(({ id }) => unsteady.get(id) === "flaky"),
    because.flaky,
  );
  builder.addReasonIfAny(newTampering(before, after.results, green.results), because.disarmed);
  builder.addNotes(before.notes);
  judgeOtherSteps(builder, before, after.results, green.results);
}

/** Judges what the command does besides running tests. */
function judgeOtherSteps(builder: JudgementBuilder, before: Results, after: Results, green: Results): void {
  builder.addNotes(before.failedSteps?.map((step) => `\`${step}\` already fails on the base, so it does not count.`));
  const broken = newFailedSteps(before, green);
  if (broken.length > 0) builder.addReason(because.stepsFailed(green.check, broken));
  else builder.addReasonIfAny(newFailedSteps(before, after), because.stepsNeedEdits);

  if (before.isStopped ?? failsUnexplained(before)) {
    builder.addNotes(["A step of the test command fails on the base, outside any test. No step after it was run."]);
  } else if (stopsOutsideTests(before, after)) {
    builder.addReason(because.testCommandFailed(after.check));
  }
}

/** Tests that failed on the base without ending the command do not explain why it ends now. */
function stopsOutsideTests(before: Results, after: Results): boolean {
  if (after.isStopped === undefined) return failsUnexplained(after);
  const isOld = (test: ObservedTest): boolean => lookUpTest(before, test).outcome === "failed";
  return after.isStopped && withOutcome(after, "failed").every(isOld) && newFileErrors(before, after).length === 0;
}
