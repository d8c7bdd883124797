import type { RunnerName } from "../../core/config/config.ts";
import type { Reason } from "../../core/records/evidence.ts";
import type { Git } from "../../system/git/git.ts";
import { notRun } from "../execute.ts";
import { ALL_RUNNERS } from "../runners/index.ts";
import type { Runner, Tree } from "../runners/runner.ts";
import { inFolder, subtree } from "./in-folder.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { because } from "./reasons.ts";
import { checkName, listSuiteConfigs, type SuiteConfig } from "./suite-config.ts";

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
export interface Suite extends Pick<SuiteConfig, "name" | "cwd" | "reports"> {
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

/** Completes a suite's config by detecting its runner, command and set-up. Returns a reason if that is not possible. */
export async function findSuite(
  tree: Tree,
  config: SuiteConfig,
  sharedSetup: string | undefined,
): Promise<Suite | Reason> {
  const { name, cwd, reports } = config;
  const files = subtree(tree, cwd).paths;
  if (name && files.size === 0) return because.suiteMissing(name, cwd);
  // Beside a configured command, an install is guessed only where a lockfile says exactly what it brings.
  const guessesSetup = !(config.setup ?? sharedSetup) && (!config.command || LOCKFILES.some((file) => files.has(file)));

  for (const candidate of ALL_RUNNERS.filter((each) => each.name === (config.runner ?? each.name))) {
    const runner = inFolder(candidate, cwd);
    const detected = await runner.detect(tree, config.command);
    const command = detected ?? (config.runner && (config.command ?? runner.defaultCommand));
    if (!command) continue;
    const setup = guessesSetup ? await runner.detectSetup(tree) : config.setup;
    return { name, cwd, reports, runner, command, setup: setupSteps({ ...config, setup }, sharedSetup) };
  }
  const known = ALL_RUNNERS.map((runner) => runner.name);
  return because.runnerUnknown(known, name);
}

/** `checks.setup` at the root, and then the suite's own in its folder. */
export function setupSteps(config: SuiteConfig, sharedSetup: string | undefined): SetupStep[] {
  return [
    ...(sharedSetup ? [{ name: "set-up", command: sharedSetup, cwd: "." }] : []),
    ...(config.setup ? [{ name: checkName(config, "set-up"), command: config.setup, cwd: config.cwd }] : []),
  ];
}

/** Like `findSuite` for the files of `commit`, but throws `CannotContinue` in place of returning a reason. */
export async function requireSuite({ context }: JudgementBuilder, config: SuiteConfig, commit: string): Promise<Suite> {
  const suite = await findSuite(await treeAt(context.bench.git, commit), config, context.policy.checks.setup);
  if ("runner" in suite) return suite;
  throw new CannotContinue(suite);
}

/** Records a `not_run` check for each suite that was not chosen, so that nobody takes it to have passed. */
export function recordSkippedSuites(
  builder: JudgementBuilder,
  chosen: readonly SuiteConfig[],
  revision: string,
  why: string,
): void {
  for (const config of listSuiteConfigs(builder.context.policy.checks)) {
    if (chosen.some(({ name }) => name === config.name)) continue;
    const subject = { name: checkName(config, "the suite"), command: config.command ?? "", revision, cwd: config.cwd };
    builder.checks.push(notRun(subject, why));
  }
}
