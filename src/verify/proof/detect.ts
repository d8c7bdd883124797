import type { RunnerName } from "../../core/config/config.ts";
import type { Reason } from "../../core/records/evidence.ts";
import type { Git } from "../../system/git/git.ts";
import { ALL_RUNNERS } from "../runners/index.ts";
import type { Runner, Tree } from "../runners/runner.ts";
import { inFolder, subtree } from "./in-folder.ts";
import { checkName, type Plan } from "./plans.ts";
import { because } from "./reasons.ts";

const LOCKFILES = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "uv.lock",
  "poetry.lock",
  "Pipfile.lock",
  "go.sum",
  "Cargo.lock",
  "gradle.lockfile",
];

export interface SetupStep {
  name: string;
  command: string;
  cwd: string;
}

/** How some of a project's tests are installed, run and read. */
export interface Suite extends Pick<Plan, "name" | "cwd" | "reports"> {
  /** It takes and gives paths from the repository's root, whatever `cwd` is. */
  runner: Runner;
  command: string;
  setup: SetupStep[];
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
  const suite = await findSuite(await treeAt(git, commit), { cwd: "." }, undefined);
  if (!("runner" in suite)) return undefined;
  return { runner: suite.runner.name, command: suite.command, setup: suite.setup[0]?.command };
}

/** The planned suite, with its gaps filled by detection, or the reason why there is none. */
export async function findSuite(tree: Tree, plan: Plan, sharedSetup: string | undefined): Promise<Suite | Reason> {
  const { name, cwd, reports } = plan;
  const files = subtree(tree, cwd).paths;
  if (name && files.size === 0) return because.suiteMissing(name, cwd);
  // Beside a configured command, an install is guessed only where a lockfile says exactly what it brings.
  const guessesSetup = !(plan.setup ?? sharedSetup) && (!plan.command || LOCKFILES.some((file) => files.has(file)));

  for (const candidate of ALL_RUNNERS.filter((each) => each.name === (plan.runner ?? each.name))) {
    const runner = inFolder(candidate, cwd);
    const detected = await runner.detect(tree, plan.command);
    const command = detected ?? (plan.runner && (plan.command ?? runner.defaultCommand));
    if (!command) continue;
    const setup = guessesSetup ? await runner.detectSetup(tree) : plan.setup;
    return { name, cwd, reports, runner, command, setup: setupSteps({ ...plan, setup }, sharedSetup) };
  }
  const known = ALL_RUNNERS.map((runner) => runner.name);
  return because.runnerUnknown(known, name);
}

/** `checks.setup` at the root, and then the suite's own in its folder. */
export function setupSteps(plan: Plan, sharedSetup: string | undefined): SetupStep[] {
  return [
    ...(sharedSetup ? [{ name: "set-up", command: sharedSetup, cwd: "." }] : []),
    ...(plan.setup ? [{ name: checkName(plan, "set-up"), command: plan.setup, cwd: plan.cwd }] : []),
  ];
}
