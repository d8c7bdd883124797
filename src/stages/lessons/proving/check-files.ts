import { posix } from "node:path";
import type { Workbench } from "../../../system/git/workbench.ts";
import { POLICY_FOLDER } from "../../../system/policy.ts";
import { ALL_RUNNERS } from "../../../verify/runners/index.ts";

const SCRIPT_FOLDER = /^(scripts?|tools?|checks?|\.?ci)\//;

/** Files that a check needs and an older commit lacks, to be copied from the commit `from`. */
export interface FilesToCopy {
  from: string;
  paths: string[];
}

function isTest(path: string): boolean {
  return ALL_RUNNERS.some((runner) => runner.isTestPath(path));
}

function commandWords(command: string): string[] {
  return command.split(/[\s"'`;&|<>()=,\\]+|::/).map((word) => posix.normalize(word));
}

/** What `commit` needs of the target to run `command`: scripts under hearsay/, and named files that came later. */
export async function filesFromTarget(
  { git }: Workbench,
  command: string,
  commit: string,
  target: string,
): Promise<FilesToCopy> {
  const own = new Set(await git.listFiles(commit));
  const all = await git.listFiles(target);
  const words = new Set(commandWords(command));
  const isPolicy = (path: string): boolean => path.startsWith(`${POLICY_FOLDER}/`);
  const named = all.filter((path) => words.has(path) && (isPolicy(path) || !own.has(path)));
  const folders = new Set(named.map((path) => posix.dirname(path)));
  const isHelper = (path: string): boolean =>
    !own.has(path) &&
    folders.has(posix.dirname(path)) &&
    (isTest(path) || SCRIPT_FOLDER.test(path) || (isPolicy(path) && !/\.(ya?ml|md)$/.test(path)));
  return { from: target, paths: [...new Set([...named, ...all.filter(isHelper)])] };
}

/** What the faulty commit needs from the fix: its tests and new files that the command names, not the fix itself. */
export async function filesFromFix(
  { git }: Workbench,
  command: string,
  faulty: string,
  fix: string,
): Promise<FilesToCopy> {
  const words = new Set(commandWords(command));
  const between = (await git.changes(faulty, fix)).filter(({ change }) => change !== "deleted");
  const named = between.filter(({ path, change }) => words.has(path) && (change === "added" || isTest(path)));
  // A whole suite would also fail for every feature that came between the two, so it gets only the fix's own tests.
  const parent = named.length === 0 && (await git.findCommit(`${fix}^`));
  const changes = parent ? await git.changes(parent, fix) : between;
  const isHelper = (path: string, change: string): boolean =>
    named.length > 0 && change === "added" && SCRIPT_FOLDER.test(path);
  const tests = changes.filter(({ path, change }) => isTest(path) || isHelper(path, change));
  return { from: fix, paths: [...new Set([...named, ...tests].map(({ path }) => path))] };
}

/** A new commit: `commit` with the files copied over it, in order. */
export async function withCopiedFiles(
  bench: Workbench,
  commit: string,
  copies: readonly FilesToCopy[],
): Promise<string> {
  let result = commit;
  for (const { from, paths } of copies.filter((each) => each.paths.length > 0)) {
    const tree = await bench.overlay(result, from, paths);
    result = await bench.commit({ tree, parents: [result], message: `Take the check's files from ${from}` });
  }
  return result;
}
