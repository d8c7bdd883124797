import type { Git } from "../../../system/git/git.ts";

/** A task's patch, by the two marks that let it be followed through history. */
export interface TracedPatch {
  task_id: string;
  base: string;
  head: string;
}

export function taskTrailer(task_id: string): string {
  return `Hearsay-Task: ${task_id}`;
}

async function lines(git: Git, args: string[]): Promise<string[]> {
  return ((await git.ask(args)) ?? "").split("\n").filter((line) => line !== "");
}

/** The commits that `revisions` reach and that claim to be the patch, as a squash or cherry-pick does. Newest first. */
export function carriers(git: Git, { task_id, base }: TracedPatch, revisions: string): Promise<string[]> {
  return lines(git, ["rev-list", "--fixed-strings", `--grep=${taskTrailer(task_id)}`, revisions, `^${base}`, "--"]);
}

/** The commit on the target's own line that brought `carrier` in. */
export async function landingOf(git: Git, carrier: string, target: string): Promise<string | undefined> {
  const mainline = await lines(git, ["rev-list", "--first-parent", target, "--not", `${carrier}^@`, "--"]);
  const descendants = new Set([
    carrier,
    ...(await lines(git, ["rev-list", "--ancestry-path", `${carrier}..${target}`])),
  ]);
  return mainline.findLast((commit) => descendants.has(commit));
}

/** Tags that seem to have the patch, oldest first. History only nominates a release; its tests verify it. */
export async function nominateTags(git: Git, patch: TracedPatch, pattern: string): Promise<string[]> {
  const commits = await carriers(git, patch, "--tags");
  if (commits.length === 0) return [];
  const contains = commits.map((commit) => `--contains=${commit}`);
  return lines(git, [
    "tag",
    "--list",
    "--no-column",
    "--sort=version:refname",
    "--sort=creatordate",
    ...contains,
    "--",
    pattern,
  ]);
}

/** The commit that undoes `commit` in `revision`, unless it was itself undone. */
export async function findRevert(git: Git, commit: string, revision: string): Promise<string | undefined> {
  const reverts = await lines(git, [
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
