import type { ProvenTest } from "../../core/records/evidence.ts";
import type { Inquiry } from "./inquiry.ts";
import { provenTest } from "./proven-test.ts";
import { because } from "./reasons.ts";
import {
  failsUnexplained,
  filesOf,
  newFileErrors,
  newTampering,
  type Observation,
  observe,
  type Results,
  withOutcome,
} from "./results.ts";
import type { Trials } from "./trials.ts";

type Fate = "kept" | "broke" | "flaky" | "notRun" | "expectationChanged" | "testsRemoved";
const OBJECTIONS = ["broke", "expectationChanged", "testsRemoved", "notRun", "flaky"] as const;

/** Holds the fix to the base's own tests: whatever passed there must still run and pass. */
export async function judgeOldTests(inquiry: Inquiry, trials: Trials): Promise<ProvenTest[]> {
  const { suite, before, after, green } = trials;
  const passed = withOutcome(before, "passed");
  const failing = passed.filter((test) => observe(after.results, test).outcome === "failed");
  // A failure is blamed on the patch only if it happens twice.
  const again = failing.length > 0 ? await after.repeat(filesOf(failing)) : after.results;

  const fates = passed.map((test) => {
    const now = observe(after.results, test);
    const isUnsteady = now.outcome === "failed" && observe(again, test).outcome === "passed";
    return { test, now, fate: isUnsteady ? "flaky" : fateOf(now, trials) };
  });
  for (const objection of OBJECTIONS) {
    const tests = fates.filter(({ fate }) => fate === objection).map(({ now }) => now);
    inquiry.objectTo(tests, because[objection]);
  }
  judgeWholeRun(inquiry, trials, filesOf(failing));

  const harmed = fates.filter(({ fate }) => fate !== "kept");
  const oldFailures = withOutcome(before, "failed").filter((test) => latest(test, trials).outcome !== "passed");
  const unloadable = [...before.fileErrors.keys()]
    .filter((file) => (trials.concerned.has(file) ? green : after).results.fileErrors.has(file))
    .map((file) => observe(before, { id: file, file, name: "" }));
  return [
    ...harmed.map(({ test, now, fate }) =>
      provenTest(suite, "broken", test, fate === "testsRemoved" ? latest(now, trials) : now),
    ),
    ...[...oldFailures, ...unloadable].map((test) => provenTest(suite, "old_failure", test, latest(test, trials))),
  ];
}

/** A test as the patch leaves it. */
function latest(test: Observation, { concerned, green, after }: Trials): Observation {
  return observe((concerned.has(test.file) ? green : after).results, test);
}

/** `now` is the base's version of a test, run on the fix. */
function fateOf(now: Observation, trials: Trials): Fate {
  const patched = latest(now, trials).outcome;
  if (now.outcome === "failed") return patched === "failed" ? "broke" : "expectationChanged";
  if (now.outcome === "flaky" || patched === "flaky") return "flaky";
  if (now.outcome !== "passed") return "notRun";
  // An edited test that fails is one of the patch's own, and is judged with those.
  return patched === "passed" || patched === "failed" || hasMoved(now, trials) || isRetitled(now, trials)
    ? "kept"
    : "testsRemoved";
}

function hasMoved({ name }: Observation, { before, green }: Trials): boolean {
  return withOutcome(green.results, "passed").some((test) => test.name === name && !before.tests.has(test.id));
}

/** Whether its file has a new title, passing with and without the fix, for each one that it lost. */
function isRetitled({ file }: Observation, { before, green, red }: Trials): boolean {
  const passedIn = (results: Results): Observation[] =>
    withOutcome(results, "passed").filter((test) => test.file === file);
  const lost = passedIn(before).filter((test) => observe(green.results, test).outcome !== "passed");
  const gained = passedIn(green.results).filter(
    (test) => !before.tests.has(test.id) && red?.results.tests.get(test.id)?.outcome === "passed",
  );
  return lost.every(({ id }) => !green.results.tests.has(id)) && gained.length >= lost.length;
}

/** Failures that belong to no single test. */
function judgeWholeRun(inquiry: Inquiry, { before, after, green, concerned }: Trials, reported: string[]): void {
  const crashed = newFileErrors(before, after.results).filter(({ file }) => !concerned.has(file));
  inquiry.objectTo(
    crashed.filter(({ file }) => !reported.includes(file)),
    because.broke,
  );
  inquiry.objectTo(newTampering(before, after.results, green.results), because.disarmed);
  if (failsUnexplained(after.results) && !failsUnexplained(before)) {
    inquiry.object(because.testCommandFailed(after.results.check));
  }
}
