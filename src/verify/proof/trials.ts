import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { FileChange, Git } from "../../system/git/git.ts";
import type { Baseline } from "./baseline.ts";
import { concernedFiles } from "./concerned.ts";
import type { Suite } from "./detect.ts";
import { graft } from "./graft.ts";
import type { Inquiry } from "./inquiry.ts";
import { filesOf, newFileErrors, observe, type Results } from "./results.ts";
import { Rig, type TestRun } from "./rig.ts";

/** A test that reads one of these is checking data, which cannot be run. */
const DATA_FILE = /\.(json|ya?ml|toml|csv|txt|lock)$/;
const RED = "the patch's tests on the old source";

const NPM_LOCKFILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)$/;

export interface Patch {
  base: string;
  head: string;
  changes: readonly FileChange[];
  /** The changes to the test set-up, which an owner has waived if the trials run at all. */
  setupChanges: readonly string[];
}

/** One version of the product with one version of the tests: what it showed, and the way to ask again. */
export interface Trial {
  results: Results;
  repeat(only: readonly string[]): Promise<Results>;
}

export interface Trials {
  suite: Suite;
  /** The whole suite on the base. */
  before: Results;
  /** The whole suite on the fix, with the base's version of every test, helper and fixture that the base has. */
  after: Trial;
  /** The patch's tests on the fix. It covers at least `concerned`. */
  green: Trial;
  /** The patch's tests on the old source. Undefined when no test is concerned. */
  red: Trial | undefined;
  /** The test files whose results the patch's tests may change. */
  concerned: ReadonlySet<string>;
  /** The tests, helpers and fixtures that the patch adds or edits. */
  testFiles: string[];
  fixRig: Rig;
}

/** Runs the whole suite on the fix, and the patch's tests on their own where that and the baseline do not show them. */
export async function runTrials(inquiry: Inquiry, baseline: Baseline, patch: Patch): Promise<Trials> {
  const { bench } = inquiry.context;
  const { suite, rig: oldRig } = baseline;
  const { runner } = suite;
  const { base, head, changes } = patch;
  const fixRig = new Rig(inquiry, suite, head);

  const entries = new Set(baseline.results.files);
  const isTest = (path: string): boolean => runner.isTestPath(path) || (entries.has(path) && !runner.graftTests);
  const paths = changes.map(({ path }) => path);
  const builtWith = (path: string): string[] =>
    baseline.results.files.filter((file) => runner.sharesBuild?.(file, path));
  // A file that joins the build of the base's tests is as good as an edit to them.
  const edited = changes
    .filter(({ path, change }) => isTest(path) && (change !== "added" || builtWith(path).length > 0))
    .map(({ path }) => path);
  const mixedFiles = runner.graftTests ? paths.filter((path) => !isTest(path)) : [];
  const judged = await graft(bench, runner, { source: head, donor: base, testFiles: edited, mixedFiles });
  const after = await trial(fixRig, { name: "the suite on the fix", grafted: judged });
  const before = await baseline.confirm(after.results);

  for (const file of after.results.files) entries.add(file);
  const testFiles = paths.filter(isTest);
  const affected = await concernedFiles(bench.git, head, [...testFiles, ...mixedFiles], { entries, isTest });
  const compiled = edited.filter((path) => builtWith(path).length > 0);
  const homes = new Set(filesOf([...before.tests.values()]));
  // A compiled helper is used without being named.
  const users = compiled.filter((path) => before.files.includes(path) && !homes.has(path)).flatMap(builtWith);
  const only = [...new Set([...affected, ...compiled, ...users, ...filesWithNews(before, after.results)])];
  const kept = testFiles.filter((path) => !changes.some((each) => each.path === path && each.change === "deleted"));
  const runnable = only.filter((file) => kept.includes(file) || !testFiles.includes(file));
  const found = { suite, before, after, concerned: new Set(only), testFiles: kept, fixRig };
  if (runnable.length === 0) return { ...found, green: withoutResults(after, only), red: undefined };

  const green = judged === head ? after : await trial(fixRig, { name: "the patch's tests on the fix", only: runnable });
  /** `setupFiles` are taken from the patch with its tests, and call for a set-up of their own. */
  const onOldSource = async (setupFiles: readonly string[], name: string): Promise<Trial> =>
    trial(setupFiles.length > 0 ? new Rig(inquiry, suite, base) : oldRig, {
      name,
      grafted: await graft(bench, runner, {
        source: base,
        donor: head,
        testFiles: [...testFiles, ...setupFiles],
        mixedFiles,
      }),
      only: runnable,
      watched: paths.filter((path) => !isTest(path) && !DATA_FILE.test(path)),
    });
  const red = await onOldSource(patch.setupChanges, RED);
  const packages = missesSomething(red.results) ? await testDependencyFiles(bench.git, patch) : [];
  if (packages.length === 0) return { ...found, green, red };
  return {
    ...found,
    green,
    red: await onOldSource([...patch.setupChanges, ...packages], `${RED}, with their packages`),
  };
}

function missesSomething({ tests, fileErrors }: Results): boolean {
  const failures = [...fileErrors.values(), ...[...tests.values()].map(({ failure }) => failure)];
  return failures.some((failure) => failure?.cause === "missing");
}

async function trial(rig: Rig, run: TestRun): Promise<Trial> {
  return { results: await rig.test(run), repeat: (only) => rig.test({ ...run, name: `${run.name}, again`, only }) };
}

/** The trial as it would be with `files` deleted. */
function withoutResults({ results, repeat }: Trial, files: readonly string[]): Trial {
  const tests = new Map([...results.tests].filter(([, { file }]) => !files.includes(file)));
  return { repeat, results: { ...results, tests } };
}

/** Files in which the fix shows a test that the base lacks, or passes one that failed there. */
function filesWithNews(before: Results, after: Results): string[] {
  const news = [...after.tests.values()].filter((test) => {
    const { outcome } = observe(before, test);
    return outcome === "absent" || (outcome === "failed" && test.outcome === "passed");
  });
  return filesOf([...news, ...newFileErrors(before, after).filter(({ file }) => !before.files.includes(file))]);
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
    const [before, after] = await Promise.all([base, head].map((commit) => productPart(git, commit, path)));
    if (!before || !isDeepStrictEqual(before, after)) return [];
  }
  return manifests.length > 0 ? [...manifests, ...paths.filter((path) => NPM_LOCKFILE.test(path))] : [];
}

async function productPart(git: Git, commit: string, path: string): Promise<object | undefined> {
  const text = await git.readFile(commit, path);
  try {
    return { ...JSON.parse(text ?? ""), devDependencies: undefined };
  } catch {
    return undefined;
  }
}
