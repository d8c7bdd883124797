import type { Config } from "../../../core/config/config.ts";
import type { Git } from "../../../system/git/git.ts";
import { tagRef } from "./refs.ts";
import { listReleases } from "./tags.ts";

/** A task's patch. It is found in history by its commits, or by the task's id in a `Hearsay-Task` trailer. */
export interface TracedPatch {
  task_id: string;
  base: string;
  head: string;
}

export function taskTrailer(task_id: string): string {
  return `Hearsay-Task: ${task_id}`;
}

export async function gitLines(git: Git, args: string[]): Promise<string[]> {
  return ((await git.ask(args)) ?? "").split("\n").filter((line) => line !== "");
}

/** The commits in `revisions` that have the task's trailer, as a squash or a cherry-pick does. Newest first. */
export function listCommitsWithTrailer(git: Git, { task_id, base }: TracedPatch, revisions: string): Promise<string[]> {
  return gitLines(git, ["rev-list", "--fixed-strings", `--grep=${taskTrailer(task_id)}`, revisions, `^${base}`, "--"]);
}

/** The commit in the target's first-parent history that brought `merged` in: its merge commit, or itself. */
export async function findLandingCommit(git: Git, merged: string, target: string): Promise<string | undefined> {
  const mainline = await gitLines(git, ["rev-list", "--first-parent", target, "--not", `${merged}^@`, "--"]);
  const descendants = new Set([
    merged,
    ...(await gitLines(git, ["rev-list", "--ancestry-path", `${merged}..${target}`])),
  ]);
  return mainline.findLast((commit) => descendants.has(commit));
}

/** Tags that seem to have the patch, oldest first. Only running the tests on a release verifies it. */
export async function listTagsWithPatch(
  git: Git,
  patch: TracedPatch,
  config: Config,
  landed?: string | null,
): Promise<string[]> {
  const commits = await listCommitsWithTrailer(git, patch, `--glob=${tagRef(config, "*")}`);
  // Whoever squashes it on a forge may drop the trailer.
  return listTagsContaining(git, landed && config.forge.kind !== "git" ? [landed, ...commits] : commits, config);
}

/** The release tags that have any of `commits` in their history, oldest first. */
export async function listTagsContaining(git: Git, commits: readonly string[], config: Config): Promise<string[]> {
  if (commits.length === 0) return [];
  const filter = commits.map((commit) => `--contains=${commit}`);
  return (await listReleases(git, config, filter)).map(({ tag }) => tag);
}

/** The commit that undoes `commit` in `revision`, unless it was itself undone. */
export async function findRevert(git: Git, commit: string, revision: string): Promise<string | undefined> {
  const reverts = await gitLines(git, [
    "rev-list",
    `--grep=This reverts commit ${commit}`,
    `${commit}..${revision}`,
    "--",
  ]);
  for (const revert of reverts) {
    if (!(await findRevert(git, revert, revision))) return revert;
  }
  return undefined;
}
