import type { ProofClaim, ProvenTest, Reason } from "../../core/records/evidence.ts";
import { isBuildFailure } from "./compile-errors.ts";
import type { Suite } from "./detect.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";
import { type RepeatableRun, repeatBoth } from "./repeatable-run.ts";
import {
  listTestFiles,
  lookUpTest,
  newFileErrors,
  type ObservedTest,
  provenTest,
  type Results,
  showsBehaviour,
  withOutcome,
} from "./results.ts";
import type { SuiteRuns } from "./suite-runs.ts";
import { explainByTypes } from "./type-errors.ts";

/** Further runs of each side. A test that is a coin toss survives all six runs once in 64 proofs. */
const REPEATS = 2;

/** One of the patch's tests, on the old source and on the fix. */
interface Candidate {
  suite: Suite;
  red: ObservedTest;
  green: ObservedTest;
  /** It already failed on the base, so it may count for the patch, but never against it. */
  failedBefore: boolean;
  /** It is an old test that passed, and whose own code the patch leaves alone. */
  isBystander: boolean;
}

/** `regression` means that a test fails on the old source and passes on the fix. The rest are keys of `because`. */
type CandidateResult = "regression" | "notGreen" | "notRun" | "flaky" | (typeof WEAK_REDS)[number];
/** Ways in which a run on the old source proves nothing. They count only if the patch has no regression test. */
const WEAK_REDS = [
  "redByReading",
  "redByAbsence",
  "redByCompileError",
  "redByTestError",
  "redUnseen",
  "notRed",
] as const;

/**
 * Looks in every suite for a test of the patch's that always fails on the old source (red) and always passes on the fix
 * (green). `isComplete` is false when a suite could not run. That suite may hold the test, so its absence is not
 * reported.
 */
export async function judgeNewTests(
  builder: JudgementBuilder,
  allRuns: readonly SuiteRuns[],
  { kind, isComplete }: { kind: ProofClaim; isComplete: boolean },
): Promise<ProvenTest[]> {
  const candidates = allRuns.flatMap(listCandidates);
  const withResult = (...wanted: CandidateResult[]): Candidate[] =>
    candidates.filter((candidate) => wanted.includes(classifyCandidate(candidate, kind)));
  const newWithResult = (wanted: CandidateResult): Candidate[] =>
    withResult(wanted).filter(({ failedBefore }) => !failedBefore);

  const crashes = allRuns.flatMap(({ before, green, affectedFiles }) =>
    newFileErrors(before, green.results).filter(({ file }) => affectedFiles.has(file)),
  );
  const failing = newWithResult("notGreen").map((test) => test.green);
  const unexplained = crashes.filter(({ file }) => !failing.some((test) => test.file === file));
  builder.addReasonIfAny([...failing, ...unexplained], because.notGreen);
  builder.addNotes(describeOldFailures(allRuns, listTestFiles(failing)));
  if (kind === "none") {
    const isUntested = allRuns.some(({ after, green }) =>
      [after, green].every(({ results }) => withOutcome(results, "passed").length === 0),
    );
    if (isUntested && !builder.unwaivedReason) builder.addReason(because.nothingPassed());
    return newWithResult("notGreen").map((test) => provenTest(test.suite, "candidate", test.red, test.green));
  }
  for (const { suite, red, green } of allRuns) {
    const regression = withResult("regression").filter((test) => test.suite === suite);
    if (red && !builder.unwaivedReason) await repeatToFindFlaky(regression, { red, green }, kind);
  }

  const greenOf = (tests: Candidate[]): ObservedTest[] => tests.map((test) => test.green);
  const isProven = withResult("regression").length > 0;
  // A test that is skipped on both sides, say for another platform, hides nothing.
  const unseen = newWithResult("notRun").filter((test) => !isProven || test.red.outcome !== test.green.outcome);
  builder.addReasonIfAny(greenOf(unseen), because.notRun);
  // Nor is it the patch's doing that an old test fails now and then on the old source.
  const ownFlaky = newWithResult("flaky").filter((test) => !test.isBystander || test.green.outcome !== "passed");
  builder.addReasonIfAny(greenOf(isProven ? ownFlaky : withResult("flaky")), because.flaky);

  if (isComplete && !isProven && withResult("flaky").length + failing.length + crashes.length + unseen.length === 0) {
    const weak = WEAK_REDS.find((each) => withResult(each).length > 0);
    const ofTypes = (weak ?? "notRed") === "notRed" && (await explainByTypes(builder, allRuns, kind));
    if (ofTypes) builder.addReason(ofTypes);
    else if (weak) builder.addReason(because[weak](withResult(weak).map((test) => test.red)));
    else builder.addReason(explainNoCandidate(allRuns));
  }
  return candidates
    .filter((test) => !test.failedBefore || test.green.outcome === "passed")
    .map((test) =>
      provenTest(
        test.suite,
        classifyCandidate(test, kind) === "regression" ? "regression" : "candidate",
        test.red,
        test.green,
      ),
    );
}

/** Tests that are new, or whose result the patch changes on either side. */
function listCandidates({ suite, before, after, red, green, affectedFiles, edits, unsteady }: SuiteRuns): Candidate[] {
  const seen = new Map([...(red?.results.tests ?? []), ...green.results.tests]);
  const movedFailures = withOutcome(before, "failed").filter(
    ({ id, file }) => affectedFiles.has(file) && !seen.has(id),
  );
  return [...seen.values()].flatMap((test) => {
    const isUnsteady = unsteady.has(test.id);
    if (!affectedFiles.has(test.file) || (isUnsteady && !edits.isEdited(test))) return [];
    const { outcome } = lookUpTest(before, test);
    const pair = { red: lookUpOnOldSource(red?.results ?? before, test), green: lookUpTest(green.results, test) };
    if (outcome === "skipped" && pair.green.outcome === "skipped") return [];
    if (outcome === "passed") {
      const isRedItself = red?.results.tests.get(test.id)?.outcome === "failed";
      const passesUnedited = isUnsteady || lookUpTest(after.results, test).outcome === "passed";
      const isBrokenByEdit = pair.green.outcome === "failed" && passesUnedited;
      const isUnbuilt = isBuildFailure(pair.red.failure) && edits.isEdited(test);
      if (!isRedItself && !isBrokenByEdit && !isUnbuilt) return [];
    }
    const failedBefore =
      before.tests.get(test.id)?.outcome === "failed" || movedFailures.some(({ name }) => name === test.name);
    return { ...pair, suite, failedBefore, isBystander: outcome === "passed" && !edits.isEdited(test) };
  });
}

/** Where everything is built at once, an error in one file keeps the tests of all from running. */
function lookUpOnOldSource(results: Results, ref: ObservedTest): ObservedTest {
  const test = lookUpTest(results, ref);
  const failure = [...results.fileErrors.values()].find(({ cause }) => cause === "compile_error");
  return test.outcome === "absent" && failure ? { ...test, outcome: "failed", failure } : test;
}

function classifyCandidate({ red, green }: Candidate, kind: ProofClaim): CandidateResult {
  if (green.outcome === "failed") return "notGreen";
  if (green.outcome === "flaky" || red.outcome === "flaky") return "flaky";
  if (green.outcome !== "passed") return "notRun";
  if (red.outcome === "passed") return "notRed";
  if (red.outcome !== "failed" || red.failure?.cause === "unfinished") return "redUnseen";
  if (red.readSource) return "redByReading";
  // A feature's test has nothing to call on the old source, so any way of failing there will do.
  if (showsBehaviour(red.failure) || kind === "feature") return "regression";
  if (red.failure?.cause === "compile_error") return "redByCompileError";
  return red.failure?.cause === "missing" ? "redByAbsence" : "redByTestError";
}

/** Runs both sides again, and marks the side on which a test's result changes as flaky. */
async function repeatToFindFlaky(
  tests: Candidate[],
  sides: Record<"red" | "green", RepeatableRun>,
  kind: ProofClaim,
): Promise<void> {
  for (let round = 0; round < REPEATS; round++) {
    const steady = tests.filter((test) => classifyCandidate(test, kind) === "regression");
    if (steady.length === 0) return;
    const again = await repeatBoth(sides, listTestFiles(steady.map((test) => test.green)));
    for (const test of steady) {
      const seen = { red: lookUpOnOldSource(again.red, test.red), green: lookUpTest(again.green, test.green) };
      const side = (["red", "green"] as const).find((each) => seen[each].outcome !== test[each].outcome);
      if (side) test[side] = { ...test[side], outcome: "flaky" };
    }
  }
}

/** A new test may fail for the same reason as old ones beside it, such as a program that this machine lacks. */
function describeOldFailures(allRuns: readonly SuiteRuns[], files: readonly string[]): string[] {
  const failed = allRuns.flatMap(({ before }) => withOutcome(before, "failed"));
  return listTestFiles(failed)
    .filter((file) => files.includes(file))
    .map((file) => `Tests in ${file} fail on the base too, so the cause may be this machine and not the patch.`);
}

function explainNoCandidate(allRuns: readonly SuiteRuns[]): Reason {
  const testFiles = new Set(allRuns.flatMap((runs) => runs.testFiles));
  const passing = allRuns.flatMap(({ green }) => withOutcome(green.results, "passed"));
  const edited = passing.filter(({ file }) => testFiles.has(file));
  if (edited.length > 0) return because.notRed(edited);
  const unloadable = allRuns
    .flatMap(({ green }) => newFileErrors(undefined, green.results))
    .filter(({ file }) => testFiles.has(file));
  if (unloadable.length > 0) return because.neverLoads(unloadable);
  return because.noTest([...new Set(allRuns.map(({ suite }) => suite.command))], [...testFiles]);
}
