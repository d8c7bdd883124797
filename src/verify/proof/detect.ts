import type { Checks, RunnerName } from "../../core/config.ts";
import type { Reason } from "../../core/records/evidence.ts";
import type { Git } from "../../system/git/git.ts";
import { IMPLEMENTED_RUNNERS } from "../runners/index.ts";
import type { Runner, Tree } from "../runners/runner.ts";
import { because } from "./reasons.ts";

/** How a project's tests are installed, run and read. */
export interface Suite {
  runner: Runner;
  command: string;
  setup: string | undefined;
}

export interface DetectedChecks {
  runner: RunnerName;
  command: string;
  setup: string | undefined;
}

export async function treeAt(git: Git, commit: string): Promise<Tree> {
  return { paths: new Set(await git.listFiles(commit)), read: (path) => git.readFile(commit, path) };
}

/** How the tests at `commit` are run, judging by its files; undefined when no runner recognises them. */
export async function detectChecks(git: Git, commit: string): Promise<DetectedChecks | undefined> {
  const suite = await findSuite(await treeAt(git, commit), {});
  return "runner" in suite ? { ...suite, runner: suite.runner.name } : undefined;
}

/** The configured suite, with its gaps filled by detection, or the reason why there is none. */
export async function findSuite(tree: Tree, { test, setup }: Pick<Checks, "test" | "setup">): Promise<Suite | Reason> {
  const runners = IMPLEMENTED_RUNNERS.filter(({ name }) => name === (test?.runner ?? name));
  const known = IMPLEMENTED_RUNNERS.map(({ name }) => name);
  for (const runner of runners) {
    const detected = await runner.detect(tree, test?.command);
    const command = detected ?? (test?.runner && (test.command ?? runner.defaultCommand));
    // Whoever configures the test command has also decided on its set-up, even if that is none.
    if (command)
      return { runner, command, setup: setup ?? (test?.command ? undefined : await runner.detectSetup(tree)) };
  }
  return test?.runner ? because.runnerUnsupported(test.runner, known) : because.runnerUnknown(known);
}
