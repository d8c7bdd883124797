import type { BaseRun } from "./base-run.ts";
import { blameOldSource, resultsOfFailedBuild } from "./compile-errors.ts";
import { commitWithDonorTests } from "./graft.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { type RepeatableRun, runRepeatable } from "./repeatable-run.ts";
import { lookUpTest, type Results, showsBehaviour, withOutcome } from "./results.ts";
import { SuiteCheckout } from "./suite-checkout.ts";
import type { Patch } from "./suite-runs.ts";
import { testDependencyFiles } from "./test-dependencies.ts";
import { alignNames } from "./varying-names.ts";
import { commitWithoutTestsOfNewCode } from "./without-new-code.ts";

/** A test may read one of these as text. They are data, so there is no way to run them. */
const DATA_FILE = /\.(json|ya?ml|toml|csv|txt|lock)$/;
const NAME = "the patch's tests on the old source";

interface PatchTests {
  /** The changed paths that are tests, helpers or fixtures, and those that also hold product code. */
  testFiles: readonly string[];
  mixedFiles: readonly string[];
  /** The files to run. */
  only: readonly string[];
  before: Results;
  green: RepeatableRun;
}

/** Runs the patch's tests on the old source. If they lack something there, it tries what may honestly get them to run. */
export async function runOnOldSource(
  builder: JudgementBuilder,
  { suite, checkout: baseCheckout }: BaseRun,
  patch: Patch,
  { testFiles, mixedFiles, only, before, green }: PatchTests,
): Promise<RepeatableRun> {
  const { bench } = builder.context;
  const { base, head, changes, claim } = patch;
  const source = changes.filter(({ path }) => !testFiles.includes(path));
  const watched = source.map(({ path }) => path).filter((path) => !DATA_FILE.test(path));
  const lacking = source.filter(({ change }) => change === "added").map(({ path }) => path);
  const mended = source.filter(({ change }) => change === "modified").map(({ path }) => path);

  /** `setupFiles` are taken from the patch with its tests, and call for a set-up of their own. */
  const checkoutFor = (setupFiles: readonly string[]): SuiteCheckout =>
    setupFiles.length > 0 ? new SuiteCheckout(builder, suite, base) : baseCheckout;
  const run = async (name: string, checkout: SuiteCheckout, setupFiles: readonly string[], donor = head) => {
    const files = { testFiles: [...testFiles, ...setupFiles], mixedFiles };
    const grafted = await commitWithDonorTests(bench, suite.runner, { source: base, donor, ...files });
    const red = await runRepeatable(
      checkout,
      { name, grafted, only, watched, lacking },
      {
        recover: (error) => resultsOfFailedBuild(builder, error, { commit: grafted, files: only }),
        namedAs: green.results,
      },
    );
    return { ...red, results: blameOldSource(red.results, before, mended) };
  };

  let setupFiles = patch.setupChanges;
  let red = await run(NAME, checkoutFor(setupFiles), setupFiles);
  const packages = hasMissingFailure(red.results) ? await testDependencyFiles(bench.git, patch) : [];
  if (packages.length > 0) {
    setupFiles = [...setupFiles, ...packages];
    red = await run(`${NAME}, with their packages`, checkoutFor(setupFiles), setupFiles);
  }

  /** A test may fail only because of what was cut out, and then it does so on the fix too. */
  const keepSound = async (cut: RepeatableRun, pruned: string, uncut: Results["tests"]): Promise<RepeatableRun> => {
    const control = await green.checkout.runTests({ name: "the same tests on the fix", grafted: pruned, only });
    const onFix = alignNames(control, green.results);
    const sound = [...cut.results.tests].filter(
      ([id, { outcome }]) => outcome !== "failed" || onFix.tests.get(id)?.outcome === "passed",
    );
    return { ...cut, results: { ...red.results, tests: new Map([...uncut, ...sound]) } };
  };
  if (claim === "bug" && red.results.pruned?.length && withOutcome(red.results, "failed").length > 0) {
    const tree = await bench.writeFiles(head, red.results.pruned);
    return keepSound(
      red,
      await bench.commit({ tree, parents: [head], message: "Leave out what did not compile" }),
      new Map(),
    );
  }

  const isStuck = [...red.results.fileErrors.values()].some(({ cause }) => cause === "missing");
  const showsBug = withOutcome(red.results, "failed").some(
    (test) => showsBehaviour(test.failure) && lookUpTest(green.results, test).outcome === "passed",
  );
  if (claim !== "bug" || !isStuck || showsBug) return red;
  const pruned = await commitWithoutTestsOfNewCode(bench, patch, { red: red.results, testFiles });
  if (!pruned) return red;
  const rest = await run(`${NAME}, less those of new code`, red.checkout, setupFiles, pruned);
  return withOutcome(rest.results, "failed").length > 0 ? keepSound(rest, pruned, red.results.tests) : red;
}

function hasMissingFailure({ tests, fileErrors }: Results): boolean {
  const failures = [...fileErrors.values(), ...[...tests.values()].map(({ failure }) => failure)];
  return failures.some((failure) => failure?.cause === "missing");
}
