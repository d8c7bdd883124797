import type { ProvenTest, Reason } from "../../core/records/evidence.ts";
import type { Suite } from "./detect.ts";
import type { Inquiry } from "./inquiry.ts";
import { provenTest } from "./proven-test.ts";
import { because } from "./reasons.ts";
import { filesOf, newFileErrors, type Observation, observe, showsBehaviour, withOutcome } from "./results.ts";
import type { Trial, Trials } from "./trials.ts";

/** Further runs of each side. A test that is a coin toss survives all six runs once in 64 proofs. */
const REPEATS = 2;

export type ChangeKind = "bug" | "feature";

/** One of the patch's tests, on the old source and on the fix. */
interface Candidate {
  suite: Suite;
  red: Observation;
  green: Observation;
  /** It already failed on the base, so it may count for the patch, but never against it. */
  failedBefore: boolean;
}

/** What a candidate shows: that behaviour changed, or the objection that it earns. */
type Showing = "regression" | "notGreen" | "notRun" | "flaky" | (typeof WEAK_REDS)[number];
/** These stand against a patch only when it has no regression test besides. */
const WEAK_REDS = ["redByReading", "redByAbsence", "redByTestError", "redUnseen", "notRed"] as const;

/**
 * Looks among the patch's tests, in every suite, for one that is red on the old source and green on the fix, every
 * time. Unless `isComplete`, a suite could not run, and may be the one that has it.
 */
export async function judgeNewTests(
  inquiry: Inquiry,
  allTrials: readonly Trials[],
  { kind, isComplete }: { kind: ChangeKind; isComplete: boolean },
): Promise<ProvenTest[]> {
  const candidates = allTrials.flatMap(candidatesIn);
  const showing = (...wanted: Showing[]): Candidate[] =>
    candidates.filter((candidate) => wanted.includes(showingOf(candidate, kind)));
  const own = (wanted: Showing): Candidate[] => showing(wanted).filter(({ failedBefore }) => !failedBefore);

  const crashes = allTrials.flatMap(({ before, green, concerned }) =>
    newFileErrors(before, green.results).filter(({ file }) => concerned.has(file)),
  );
  const failing = own("notGreen").map((test) => test.green);
  const unexplained = crashes.filter(({ file }) => !failing.some((test) => test.file === file));
  inquiry.objectTo([...failing, ...unexplained], because.notGreen);
  for (const { suite, red, green } of allTrials) {
    const regression = showing("regression").filter((test) => test.suite === suite);
    if (red && !inquiry.obstacle) await repeat(regression, { red, green }, kind);
  }

  const isProven = showing("regression").length > 0;
  // A test that is skipped on both sides, say for another platform, hides nothing.
  const unseen = own("notRun").filter((test) => !isProven || test.red.outcome !== test.green.outcome);
  inquiry.objectTo(
    unseen.map((test) => test.green),
    because.notRun,
  );
  inquiry.objectTo(
    (isProven ? own("flaky") : showing("flaky")).map((test) => test.green),
    because.flaky,
  );

  if (isComplete && !isProven && showing("flaky").length + failing.length + crashes.length + unseen.length === 0) {
    const weak = WEAK_REDS.find((each) => showing(each).length > 0);
    if (weak) inquiry.object(because[weak](showing(weak).map((test) => test.red)));
    else inquiry.object(withoutCandidates(allTrials));
  }
  return candidates
    .filter((test) => !test.failedBefore || test.green.outcome === "passed")
    .map((test) =>
      provenTest(test.suite, showingOf(test, kind) === "regression" ? "regression" : "candidate", test.red, test.green),
    );
}

/** Tests that are new, or whose result the patch changes on either side. */
function candidatesIn({ suite, before, after, red, green, concerned }: Trials): Candidate[] {
  if (!red) return [];
  const seen = new Map([...red.results.tests, ...green.results.tests]);
  return [...seen.values()].flatMap((test) => {
    if (!concerned.has(test.file)) return [];
    const { outcome } = observe(before, test);
    const pair = { red: observe(red.results, test), green: observe(green.results, test) };
    if (outcome === "skipped" && pair.green.outcome === "skipped") return [];
    if (outcome === "passed") {
      const isRedItself = red.results.tests.get(test.id)?.outcome === "failed";
      const isBrokenByEdit = pair.green.outcome === "failed" && observe(after.results, test).outcome === "passed";
      if (!isRedItself && !isBrokenByEdit) return [];
    }
    return { ...pair, suite, failedBefore: before.tests.get(test.id)?.outcome === "failed" };
  });
}

function showingOf({ red, green }: Candidate, kind: ChangeKind): Showing {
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
async function repeat(tests: Candidate[], sides: Record<"red" | "green", Trial>, kind: ChangeKind): Promise<void> {
  for (let round = 0; round < REPEATS; round++) {
    for (const side of ["red", "green"] as const) {
      const steady = tests.filter((test) => showingOf(test, kind) === "regression");
      if (steady.length === 0) return;
      const results = await sides[side].repeat(filesOf(steady.map((test) => test.green)));
      for (const test of steady) {
        if (observe(results, test[side]).outcome !== test[side].outcome)
          test[side] = { ...test[side], outcome: "flaky" };
      }
    }
  }
}

function withoutCandidates(allTrials: readonly Trials[]): Reason {
  const testFiles = new Set(allTrials.flatMap((trials) => trials.testFiles));
  const passing = allTrials.flatMap(({ green }) => withOutcome(green.results, "passed"));
  const edited = passing.filter(({ file }) => testFiles.has(file));
  const commands = new Set(allTrials.map(({ suite }) => suite.command));
  return edited.length > 0 ? because.notRed(edited) : because.noTest([...commands], [...testFiles]);
}
