import type { RunnerName } from "../../core/config/config.ts";

/**
 * Why a test failed. Only the first two show what the product does.
 * - `assertion`: an expectation was checked and is false.
 * - `product_error`: the product's own code threw or crashed.
 * - `missing`: the test names a file or symbol that is not there.
 * - `compile_error`: the code does not compile, though nothing that it names is missing.
 * - `test_error`: the test's own code broke.
 * - `unfinished`: it timed out or was cancelled.
 */
export type Cause = "assertion" | "product_error" | "missing" | "compile_error" | "test_error" | "unfinished";

/** Stands for the file of results that name none. Any change to a test may concern them. */
export const WHOLE_SUITE = "(suite)";

export interface Failure {
  cause: Cause;
  message: string;
}

export interface TestResult {
  /** The unit that a run can be narrowed to, relative to the repository's root. */
  file: string;
  /** With the names of its suites. Tests that share a name are told apart later, by their order. */
  name: string;
  /** A todo or an expected failure is `skipped`; a pass on retry is `flaky`. */
  outcome: "passed" | "failed" | "skipped" | "flaky";
  failure?: Failure;
  /** The file from `RunRequest.watched` that the test read as text, if any. */
  readSource?: string;
}

/** What one run of the test command showed. A file that holds no test, or exits early, adds no result. */
export interface Report {
  /** Every test file that was started. */
  files: string[];
  tests: TestResult[];
  /** Failures outside any test, by file: it did not load or compile, or it crashed. */
  fileErrors: Map<string, Failure>;
  /** Signs that assertions could not fail, each worded as a sentence without its full stop. */
  tampering: string[];
  /** The test files that ran without their parts that do not compile, each with the text that was left. */
  pruned?: Array<[path: string, text: string]>;
  /** The linters and type checkers in the command that failed. They did not stop it. */
  failedSteps?: string[];
  /** Whether a failing step ended the command, where the runner keeps failed tests and `failedSteps` from doing so. */
  isStopped?: boolean;
  /** Whole sentences on what the run left out or could not see, such as guards that were off. They reach the proof. */
  notes?: string[];
}

/** What is known of a run that left no report. */
export interface SilentRun {
  sawTool: boolean;
  /** A sentence on what the command did. */
  text: string;
}

export interface RunRequest {
  command: string;
  /** The checkout. */
  root: string;
  /** An empty folder for this run's report. */
  scratch: string;
  env: NodeJS.ProcessEnv;
  /** Run only these test files. Running more is slow, but not wrong. */
  only?: readonly string[];
  /** Run the linters and type checkers in the command too, which a narrowed run may otherwise leave out. */
  withCheckers?: boolean;
  /** A glob for the reports that the command writes, where the config gives one. */
  reports?: string;
  /** Source files that the patch changes. A test that reads one as text, in place of running it, proves nothing. */
  watched: readonly string[];
  /** Files that the patch adds and this run goes without. A test that fails for want of one proves nothing either. */
  lacking?: readonly string[];
}

export interface Tree {
  paths: ReadonlySet<string>;
  read(path: string): Promise<string | undefined>;
  committedAt?(): Promise<Date | undefined>;
}

/** A patch, with the commands that test and set up the project. */
export interface PatchFiles {
  base: Tree;
  head: Tree;
  changed: readonly string[];
  commands: readonly string[];
}

export type Toolchain = "node" | "python" | "go" | "rust" | "java" | "c";

/** All that a proof has to know about one test runner. It runs nothing itself. */
export interface Runner {
  name: RunnerName;
  /** Cached results are dropped when its version changes. `any` is for a report format that any language can write. */
  toolchain: Toolchain | "any";
  /** Used when the config names the runner, but no command can be detected. */
  defaultCommand: string;
  /** Each run builds its tests, so none can be left over from the set-up. */
  buildsTests?: boolean;
  /** The command that runs the project's tests, if they are this runner's. `configured` is the config's command. */
  detect(tree: Tree, configured?: string): Promise<string | undefined>;
  detectSetup(tree: Tree): Promise<string | undefined>;
  /** Whether a path is a test, or a helper, fixture or golden file of one. */
  isTestPath(path: string): boolean;
  /** Whether two test paths are compiled together, so that either can break or change the tests of the other. */
  sharesBuild?(one: string, other: string): boolean;
  /** Whether a path may hold both product code and tests, which `graftTests` tells apart. */
  mixesTests?(path: string): boolean;
  /** For runners whose tests live inside source files: the file `source`, with the tests of `donor` for its own. */
  graftTests?(path: string, source: string, donor: string): string | Promise<string>;
  /** Those of the `changed` paths that alter how `commands` run: runner config, scripts and preloaded files. */
  setupChanges(patch: PatchFiles): Promise<string[]>;
  /** The command and environment that run the request with reporting and narrowing added. */
  prepare(request: RunRequest): Promise<{ command: string; env: NodeJS.ProcessEnv }>;
  /** Undefined when the run left no complete report. */
  parse(request: RunRequest, stdout: string): Promise<Report | undefined>;
  describeRun?(request: RunRequest): Promise<SilentRun>;
}
