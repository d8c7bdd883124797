import type { RepeatableRun } from "./repeatable-run.ts";
import { listTestFiles, lookUpTest, newFileErrors, type Results, type TestRef, withOutcome } from "./results.ts";
import type { TestEdits } from "./test-edits/index.ts";

/** Further runs of a test that failed with the patch, and then of one that still looks flaky, on the base. */
const REPEATS = 3;

/**
 * An old test that both fails and passes with the patch. It is `noise` if it failed only once, or also fails now and
 * then on the base. Otherwise the patch may have made it `flaky`.
 */
export type Unsteady = "noise" | "flaky";

/**
 * Runs the old tests that failed with the patch again. Those that never pass are left out of the result. So are the
 * `unbuilt` files, which did not compile with the other old tests, and might pass in a run without those.
 */
export async function findUnsteadyTests(
  { onBase, after, green }: Record<"onBase" | "after" | "green", RepeatableRun>,
  edits: TestEdits,
  unbuilt: readonly string[],
): Promise<Map<string, Unsteady>> {
  const passed = withOutcome(onBase.results, "passed");
  const crashed = newFileErrors(onBase.results, after.results).filter(({ file }) =>
    onBase.results.files.includes(file),
  );
  const failed = [
    ...passed.filter((test) => fails(after.results, test)),
    ...crashed.map((each) => ({ ...each, name: "" })),
  ];
  const isExplained = (test: TestRef): boolean => edits.isEdited(test) || !after.results.tests.has(test.id);
  const built = failed.filter(({ file }) => !unbuilt.includes(file));
  const onFix = await retest(built, after, onBase, isExplained);
  // An edited test is one of the patch's own, and gets no second chance.
  const bystanders = passed.filter(
    (test) =>
      !failed.includes(test) && green.results.tests.has(test.id) && fails(green.results, test) && !edits.isEdited(test),
  );
  return new Map([...onFix, ...(await retest(bystanders, green, onBase, () => false))]);
}

/** Two failures are enough for a test whose failure `isExplained`. */
async function retest(
  failed: readonly TestRef[],
  run: RepeatableRun,
  onBase: RepeatableRun,
  isExplained: (test: TestRef) => boolean,
): Promise<Map<string, Unsteady>> {
  const repeats: Results[] = [];
  const countPasses = (test: TestRef): number => repeats.filter((results) => passes(results, test)).length;
  for (let round = 1; round <= REPEATS; round++) {
    const hasPassed = failed.some((test) => countPasses(test) > 0);
    if (!hasPassed && failed.every((test) => round > 1 && isExplained(test))) break;
    // A patch may break a test only in the company of other files, so a pass has to be seen there too.
    repeats.push(await run.repeat(hasPassed && round === REPEATS ? undefined : listTestFiles(failed)));
  }
  const unsteady = failed.filter((test) => countPasses(test) > 0);
  let doubted = unsteady.filter((test) => countPasses(test) < REPEATS);
  for (let round = 1; round <= REPEATS && doubted.length > 0; round++) {
    const results = await onBase.repeat(round === REPEATS ? undefined : listTestFiles(doubted));
    doubted = doubted.filter((test) => !fails(results, test));
  }
  return new Map(unsteady.map((test) => [test.id, doubted.includes(test) ? "flaky" : "noise"]));
}

function passes(results: Results, test: TestRef): boolean {
  if (test.id !== test.file) return lookUpTest(results, test).outcome === "passed";
  return results.files.includes(test.file) && !results.fileErrors.has(test.file);
}

function fails(results: Results, test: TestRef): boolean {
  return ["failed", "flaky"].includes(lookUpTest(results, test).outcome);
}
