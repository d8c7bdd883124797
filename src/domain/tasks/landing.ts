import { findRevertOfChange } from "../../adapters/forges/git/copies.ts";
import { findLandingCommit, findRevert, listCommitsWithTrailer } from "../../adapters/forges/git/history.ts";
import { tagRef, targetRef } from "../../adapters/forges/git/refs.ts";
import type { Task } from "../../core/records/task.ts";
import { isRelease } from "../../core/releases.ts";
import { shortCommit } from "../../core/text.ts";
import { linkedAttempt } from "../../store/links.ts";
import type { Project } from "../project.ts";
import { type ProvenAttempt, provenAttempt, withPatch } from "./patch.ts";

/** Where the approved head, or a copy of it, is on the target. A trailer alone could be on anything. */
export async function findLanding(
  project: Project,
  attempt: ProvenAttempt,
  target: string,
): Promise<string | undefined> {
  for (const commit of (await listCommitsWithTrailer(project.git, attempt, target)).reverse()) {
    const hasPatch =
      commit === attempt.head || (await withPatch(project, attempt, (bench) => bench.contains(commit, attempt.head)));
    if (hasPatch) return findLandingCommit(project.git, commit, target);
  }
  return undefined;
}

interface FixOnTarget {
  is: "merged" | "reverted" | "dropped";
  /** The commit that has the fix, the one that reverted it, or the one that the target no longer has. */
  commit: string;
}

/** What has become of a merged fix on the target. Undefined if it was never merged, or there is no target to look at. */
export async function locateFix(project: Project, task: Task): Promise<FixOnTarget | undefined> {
  const { git, store, config } = project;
  const { landed } = task;
  const target = landed && (await git.findCommit(targetRef(config)));
  if (!landed || !target) return undefined;
  const linked = await linkedAttempt(store.db, task.task_id);
  // After a rebase, the target has a copy with the same trailer.
  const commit = (await git.isAncestor(landed, target))
    ? landed
    : !linked && (await findLanding(project, await provenAttempt(store.db, task), target));
  if (!commit) return { is: "dropped", commit: landed };
  const revert = await (linked ? findRevertOfChange(git, linked, target) : findRevert(git, commit, target));
  return revert ? { is: "reverted", commit: revert } : { is: "merged", commit };
}

/** Why `tag` is no longer the release that it was at `commit`. With no commit, it only has to exist. */
export async function findTagChange(
  { git, config }: Project,
  tag: string,
  commit: string | null,
): Promise<string | undefined> {
  if (!isRelease(config, tag)) return `${tag} does not count as a release`;
  const now = await git.findCommit(tagRef(config, tag));
  if (!now) return `${tag} was deleted`;
  return commit && now !== commit ? `${tag} was moved from ${shortCommit(commit)} to ${shortCommit(now)}` : undefined;
}
