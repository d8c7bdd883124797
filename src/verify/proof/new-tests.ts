import type { ProofClaim, ProvenTest, Reason } from "../../core/records/evidence.ts";
import type { Suite } from "./detect.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";
import {
  listTestFiles,
  lookUpTest,
  newFileErrors,
  type ObservedTest,
  provenTest,
  showsBehaviour,
  withOutcome,
} from "./results.ts";
import type { RepeatableRun, SuiteRuns } from "./suite-runs.ts";

/** Further runs of each side. A test that is a coin toss survives all six runs once in 64 proofs. */
const REPEATS = 2;

/** One of the patch's tests, on the old source and on the fix. */
interface Candidate {
  suite: Suite;
  red: ObservedTest;
  green: ObservedTest;
  /** It already failed on the base, so it may count for the patch, but never against it. */
  failedBefore: boolean;
}

/** `regression` means that a test fails on the old source and passes on the fix. The rest are keys of `because`. */
type CandidateResult = "regression" | "notGreen" | "notRun" | "flaky" | (typeof WEAK_REDS)[number];
/** Ways in which a run on the old source proves nothing. They count only if the patch has no regression test. */
const WEAK_REDS = ["redByReading", "redByAbsence", "redByTestError", "redUnseen", "notRed"] as const;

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
  if (kind === "none") {
    const skipped = newWithResult("notRun").filter((test) => test.red.outcome === "passed");
    builder.addReasonIfAny(
      skipped.map((test) => test.green),
      because.notRun,
    );
    const isUntested = allRuns.some(({ after }) => withOutcome(after.results, "passed").length === 0);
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
  builder.addReasonIfAny(greenOf(isProven ? newWithResult("flaky") : withResult("flaky")), because.flaky);

  if (isComplete && !isProven && withResult("flaky").length + failing.length + crashes.length + unseen.length === 0) {
    const weak = WEAK_REDS.find((each) => withResult(each).length > 0);
    if (weak) builder.addReason(because[weak](withResult(weak).map((test) => test.red)));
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
function listCandidates({ suite, before, after, red, green, affectedFiles }: SuiteRuns): Candidate[] {
  if (!red) return [];
  const seen = new Map([...red.results.tests, ...green.results.tests]);
  return [...seen.values()].flatMap((test) => {
    if (!affectedFiles.has(test.file)) return [];
    const { outcome } = lookUpTest(before, test);
    const pair = { red: lookUpTest(red.results, test), green: lookUpTest(green.results, test) };
    if (outcome === "skipped" && pair.green.outcome === "skipped") return [];
    if (outcome === "passed") {
      const isRedItself = red.results.tests.get(test.id)?.outcome === "failed";
      const isBrokenByEdit = pair.green.outcome === "failed" && lookUpTest(after.results, test).outcome === "passed";
      if (!isRedItself && !isBrokenByEdit) return [];
    }
    return { ...pair, suite, failedBefore: before.tests.get(test.id)?.outcome === "failed" };
  });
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
  return red.failure?.cause === "missing" ? "redByAbsence" : "redByTestError";
}

/** Runs both sides again, and marks the side on which a test's result changes as flaky. */
async function repeatToFindFlaky(
  tests: Candidate[],
  sides: Record<"red" | "green", RepeatableRun>,
  kind: ProofClaim,
): Promise<void> {
  for (let round = 0; round < REPEATS; round++) {
    for (const side of ["red", "green"] as const) {
      const steady = tests.filter((test) => classifyCandidate(test, kind) === "regression");
      if (steady.length === 0) return;
      const results = await sides[side].repeat(listTestFiles(steady.map((test) => test.green)));
      for (const test of steady) {
        if (lookUpTest(results, test[side]).outcome !== test[side].outcome)
          test[side] = { ...test[side], outcome: "flaky" };
      }
    }
  }
}

function explainNoCandidate(allRuns: readonly SuiteRuns[]): Reason {
  const testFiles = new Set(allRuns.flatMap((runs) => runs.testFiles));
  const passing = allRuns.flatMap(({ green }) => withOutcome(green.results, "passed"));
  const edited = passing.filter(({ file }) => testFiles.has(file));
  const commands = new Set(allRuns.map(({ suite }) => suite.command));
  return edited.length > 0 ? because.notRed(edited) : because.noTest([...commands], [...testFiles]);
}
