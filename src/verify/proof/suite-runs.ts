import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseJson } from "../../core/parse/json.ts";
import type { FileChange, Git } from "../../system/git/git.ts";
import { findAffectedTestFiles } from "./affected-tests.ts";
import type { BaseRun } from "./base-run.ts";
import type { Suite } from "./detect.ts";
import { commitWithDonorTests } from "./graft.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { listTestFiles, lookUpTest, newFileErrors, type Results } from "./results.ts";
import { SuiteCheckout, type TestRun } from "./suite-checkout.ts";

/** A test may read one of these as text. They are data, so there is no way to run them. */
const DATA_FILE = /\.(json|ya?ml|toml|csv|txt|lock)$/;
const RED_RUN_NAME = "the patch's tests on the old source";
const NPM_LOCKFILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)$/;

export interface Patch {
  base: string;
  head: string;
  changes: readonly FileChange[];
  /** The patch's changes to the test set-up. If there are any, the tests run only because an owner has waived them. */
  setupChanges: readonly string[];
}

/** The results of one version of the product and its tests, and a way to run some of its files again. */
export interface RepeatableRun {
  results: Results;
  checkout: SuiteCheckout;
  /** The commit that it ran. */
  commit: string;
  repeat(only: readonly string[]): Promise<Results>;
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
  /** The patch's tests on the old source. Undefined when the patch affects no test. */
  red: RepeatableRun | undefined;
  /** The test files whose results the patch's tests may change. */
  affectedFiles: ReadonlySet<string>;
  /** The tests, helpers and fixtures that the patch adds or edits. */
  testFiles: string[];
  fixCheckout: SuiteCheckout;
}

/** Runs the whole suite on the fix, and then the tests that the patch affects, on the fix and on the old source. */
export async function runSuiteOnPatch(builder: JudgementBuilder, baseRun: BaseRun, patch: Patch): Promise<SuiteRuns> {
  const { bench } = builder.context;
  const { suite, checkout: baseCheckout } = baseRun;
  const { runner } = suite;
  const { base, head, changes } = patch;
  const fixCheckout = new SuiteCheckout(builder, suite, head);

  const entries = new Set(baseRun.results.files);
  const isTest = (path: string): boolean => runner.isTestPath(path) || (entries.has(path) && !runner.graftTests);
  const paths = changes.map(({ path }) => path);
  const builtWith = (path: string): string[] =>
    baseRun.results.files.filter((file) => runner.sharesBuild?.(file, path));
  // A new file that is compiled with the base's tests can change them, so it counts as an edit.
  const edited = changes
    .filter(({ path, change }) => isTest(path) && (change !== "added" || builtWith(path).length > 0))
    .map(({ path }) => path);
  const mixedFiles = runner.graftTests ? paths.filter((path) => !isTest(path)) : [];
  const withBaseTests = await commitWithDonorTests(bench, runner, {
    source: head,
    donor: base,
    testFiles: edited,
    mixedFiles,
  });
  const after = await runRepeatable(fixCheckout, { name: "the suite on the fix", grafted: withBaseTests });
  const before = await baseRun.confirm(after.results);

  for (const file of after.results.files) entries.add(file);
  const testFiles = paths.filter(isTest);
  const affected = await findAffectedTestFiles(bench.git, head, [...testFiles, ...mixedFiles], { entries, isTest });
  const compiled = edited.filter((path) => builtWith(path).length > 0);
  const filesWithTests = new Set(listTestFiles([...before.tests.values()]));
  // Tests that are compiled with a helper can use it without naming its file, so all of them are affected.
  const users = compiled.filter((path) => before.files.includes(path) && !filesWithTests.has(path)).flatMap(builtWith);
  const only = [...new Set([...affected, ...compiled, ...users, ...listFilesWithNewResults(before, after.results)])];
  const kept = testFiles.filter((path) => !changes.some((each) => each.path === path && each.change === "deleted"));
  const runnable = only.filter((file) => kept.includes(file) || !testFiles.includes(file));
  const found = { suite, before, after, affectedFiles: new Set(only), testFiles: kept, fixCheckout };
  if (runnable.length === 0) return { ...found, green: withoutResults(after, only), red: undefined };

  const green =
    withBaseTests === head
      ? after
      : await runRepeatable(fixCheckout, {
          name: "the patch's tests on the fix",
          grafted: head,
          only: runnable,
          withCheckers: true,
        });
  /** `setupFiles` are taken from the patch with its tests, and call for a set-up of their own. */
  const onOldSource = async (setupFiles: readonly string[], name: string): Promise<RepeatableRun> =>
    runRepeatable(setupFiles.length > 0 ? new SuiteCheckout(builder, suite, base) : baseCheckout, {
      name,
      grafted: await commitWithDonorTests(bench, runner, {
        source: base,
        donor: head,
        testFiles: [...testFiles, ...setupFiles],
        mixedFiles,
      }),
      only: runnable,
      watched: paths.filter((path) => !isTest(path) && !DATA_FILE.test(path)),
    });
  const red = await onOldSource(patch.setupChanges, RED_RUN_NAME);
  const packages = hasMissingFailure(red.results) ? await testDependencyFiles(bench.git, patch) : [];
  if (packages.length === 0) return { ...found, green, red };
  return {
    ...found,
    green,
    red: await onOldSource([...patch.setupChanges, ...packages], `${RED_RUN_NAME}, with their packages`),
  };
}

function hasMissingFailure({ tests, fileErrors }: Results): boolean {
  const failures = [...fileErrors.values(), ...[...tests.values()].map(({ failure }) => failure)];
  return failures.some((failure) => failure?.cause === "missing");
}

async function runRepeatable(checkout: SuiteCheckout, run: TestRun & { grafted: string }): Promise<RepeatableRun> {
  return {
    checkout,
    commit: run.grafted,
    results: await checkout.runTests(run),
    repeat: (only) => checkout.runTests({ ...run, name: `${run.name}, again`, only, withCheckers: false }),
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

/**
 * The files by which a patch adds packages for its tests: manifests and their lockfiles. None if a manifest changes
 * anything besides `devDependencies`, because that may be part of the fix.
 */
async function testDependencyFiles(
  git: Git,
  { base, head, changes }: { base: string; head: string; changes: readonly FileChange[] },
): Promise<string[]> {
  const paths = changes.map(({ path }) => path);
  const manifests = paths.filter((path) => posix.basename(path) === "package.json");
  for (const path of manifests) {
    const [before, after] = await Promise.all(
      [base, head].map((commit) => readWithoutDevDependencies(git, commit, path)),
    );
    if (!before || !isDeepStrictEqual(before, after)) return [];
  }
  return manifests.length > 0 ? [...manifests, ...paths.filter((path) => NPM_LOCKFILE.test(path))] : [];
}

async function readWithoutDevDependencies(git: Git, commit: string, path: string): Promise<object | undefined> {
  const manifest = parseJson((await git.readFile(commit, path)) ?? "");
  return manifest === undefined ? undefined : { ...manifest, devDependencies: undefined };
}
