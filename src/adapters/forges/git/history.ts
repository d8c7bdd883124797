import picomatch from "picomatch";
import type { Config } from "../../../core/config/config.ts";
import type { Git } from "../../../system/git/git.ts";
import { isMirrored, tagRef } from "./refs.ts";

/** A task's patch, by the two marks that let it be followed through history. */
export interface TracedPatch {
  task_id: string;
  base: string;
  head: string;
}

export function taskTrailer(task_id: string): string {
  return `Hearsay-Task: ${task_id}`;
}

export async function lines(git: Git, args: string[]): Promise<string[]> {
  return ((await git.ask(args)) ?? "").split("\n").filter((line) => line !== "");
}

/** The commits that `revisions` reach and that claim to be the patch, as a squash or cherry-pick does. Newest first. */
export function listCommitsWithTrailer(git: Git, { task_id, base }: TracedPatch, revisions: string): Promise<string[]> {
  return lines(git, ["rev-list", "--fixed-strings", `--grep=${taskTrailer(task_id)}`, revisions, `^${base}`, "--"]);
}

/** The commit on the target's own line that brought `carrier` in. */
export async function findLandingCommit(git: Git, carrier: string, target: string): Promise<string | undefined> {
  const mainline = await lines(git, ["rev-list", "--first-parent", target, "--not", `${carrier}^@`, "--"]);
  const descendants = new Set([
    carrier,
    ...(await lines(git, ["rev-list", "--ancestry-path", `${carrier}..${target}`])),
  ]);
  return mainline.findLast((commit) => descendants.has(commit));
}

/** Tags that seem to have the patch, oldest first. History only nominates a release; its tests verify it. */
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
  const filter = ["--sort=version:refname", "--sort=creatordate", ...commits.map((commit) => `--contains=${commit}`)];
  const pattern = config.release.tags;
  if (!isMirrored(config)) return lines(git, ["tag", "--list", "--no-column", ...filter, "--", pattern]);
  const refs = await lines(git, ["for-each-ref", "--format=%(refname)", ...filter, tagRef(config)]);
  return refs
    .map((ref) => ref.slice(tagRef(config).length))
    .filter((tag) => picomatch.isMatch(tag, pattern, { bash: true }));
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
