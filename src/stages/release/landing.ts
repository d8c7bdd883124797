import { findLandingCommit, listCommitsWithTrailer } from "../../adapters/forges/git/history.ts";
import type { Project } from "../../domain/project.ts";
import { type ProvenAttempt, withPatch } from "../../domain/tasks/patch.ts";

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
