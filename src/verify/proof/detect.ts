import type { Reason } from "../../core/records/evidence.ts";
import type { Git } from "../../system/git/git.ts";
import { notRun } from "../execute.ts";
import { ALL_RUNNERS } from "../runners/index.ts";
import { OTHER_LOCKFILES } from "../runners/lockfiles.ts";
import type { NodeChoice } from "../runners/packages/node-version.ts";
import type { Runner, Tree } from "../runners/runner.ts";
import { inFolder, subtree } from "./in-folder.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { withNodeSetup } from "./node-setup.ts";
import { because } from "./reasons.ts";
import { checkName, type SuiteConfig } from "./suite-config.ts";

export interface SetupStep {
  name: string;
  command: string;
  cwd: string;
  /** For a detected step that needs no source: it provides Node or the package manager, or installs the packages. */
  role?: "node" | "manager" | "install";
}

/** How some of a project's tests are installed, run and read. */
export interface Suite extends Pick<SuiteConfig, "name" | "cwd" | "reports"> {
  /** It takes and gives paths from the repository's root, whatever `cwd` is. */
  runner: Runner;
  command: string;
  setup: SetupStep[];
  /** The Node that it runs on, if the project asks for a version. */
  node?: NodeChoice;
}

export async function treeAt(git: Git, commit: string): Promise<Tree> {
  // Each package of a workspace reads the same manifests.
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    paths: new Set(await git.listFiles(commit)),
    read(path) {
      const text = texts.get(path) ?? git.readFile(commit, path);
      texts.set(path, text);
      return text;
    },
    async committedAt() {
      const seconds = Number(await git.ask(["log", "-1", "--no-show-signature", "--format=%ct", commit, "--"]));
      return seconds > 0 && seconds * 1000 < Date.now() ? new Date(seconds * 1000) : undefined;
    },
  };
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
  const found = await findRunner(tree, config);
  const known = ALL_RUNNERS.map((runner) => runner.name);
  if (!found) return because.runnerUnknown(known, name);

  const { runner } = found;
  const suite = { name, cwd, reports, ...found, setup: setupSteps(config, sharedSetup) };
  const isPackage = runner.toolchain === "node" || (runner.name === "tap" && files.has("package.json"));
  if (isPackage) return withNodeSetup(tree, config, suite);
  // Beside a configured command, an install is guessed only where a lockfile says exactly what it brings.
  const guessesSetup = suite.setup.length === 0 && (!config.command || OTHER_LOCKFILES.some((file) => files.has(file)));
  const setup = guessesSetup ? await runner.detectSetup(tree) : config.setup;
  return { ...suite, setup: setupSteps({ ...config, setup }, sharedSetup) };
}

export async function findRunner(
  tree: Tree,
  config: SuiteConfig,
): Promise<Pick<Suite, "runner" | "command"> | undefined> {
  const given = config.command ?? (config.script === "test" ? undefined : config.script && `npm run ${config.script}`);
  for (const candidate of ALL_RUNNERS.filter((each) => each.name === (config.runner ?? each.name))) {
    const runner = inFolder(candidate, config.cwd);
    const detected = await runner.detect(tree, given);
    const command = detected ?? (config.runner && (config.command ?? runner.defaultCommand));
    if (command) return { runner, command };
  }
  return undefined;
}

/** `checks.setup` at the root, and then the suite's own in its folder. */
export function setupSteps(config: SuiteConfig, sharedSetup: string | undefined): SetupStep[] {
  return [
    ...(sharedSetup ? [{ name: "set-up", command: sharedSetup, cwd: "." }] : []),
    ...(config.setup ? [{ name: checkName(config, "set-up"), command: config.setup, cwd: config.cwd }] : []),
  ];
}

/** Like `findSuite`, but throws `CannotContinue` in place of returning a reason. */
export async function requireSuite({ context }: JudgementBuilder, config: SuiteConfig, tree: Tree): Promise<Suite> {
  const suite = await findSuite(tree, config, context.policy.checks.setup);
  if ("runner" in suite) return suite;
  throw new CannotContinue(suite);
}

/** Records a `not_run` check for each suite that was not chosen, so that nobody takes it to have passed. */
export function recordSkippedSuites(
  builder: JudgementBuilder,
  { configs, chosen }: Record<"configs" | "chosen", readonly SuiteConfig[]>,
  revision: string,
  why: string,
): void {
  for (const config of configs.filter((each) => !chosen.includes(each))) {
    const subject = { name: checkName(config, "the suite"), command: config.command ?? "", revision, cwd: config.cwd };
    builder.checks.push(notRun(subject, why));
  }
}
