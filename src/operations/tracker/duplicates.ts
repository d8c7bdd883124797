import type { Cluster } from "../../core/records/cluster.ts";
import type { IssueKey } from "../../core/records/tracked-issue.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { duplicateReason } from "../../stages/grouping/confirmed-duplicates.ts";
import { UnknownIssue } from "../../stages/tracker/commands/refusal.ts";
import { subjectOfIssue } from "../../stages/tracker/commands/subject.ts";
import { confirmDuplicate } from "../../store/tracker-issues.ts";
import { requireCleared } from "./access.ts";
import { takeUp } from "./commands/problem.ts";
import type { PerformAs } from "./perform.ts";

interface Acting {
  project: Project;
  actor: Actor;
  perform: PerformAs;
}

/** The problem of the issue that a person calls the original. */
export async function requireProblemOfOriginal(acting: Acting, issue: IssueKey, original: number): Promise<Cluster> {
  const { project, actor } = acting;
  const subject = await subjectOfIssue(project.store.db, { ...issue, number: original });
  if (!subject.report && !subject.problem)
    throw new UnknownIssue(`Hearsay knows no issue #${original} in this repository.`);
  await requireCleared(project, actor, subject);
  return takeUp(acting, subject);
}

/** Merges the issue's problem into its original's, and records that a person said so. It does no harm when repeated. */
export async function markDuplicate(acting: Acting, issue: IssueKey, original: number): Promise<void> {
  const { store } = acting.project;
  // Taking up one of the two may group it with the other, so the issue's problem is read last.
  await takeUp(acting, await subjectOfIssue(store.db, issue));
  const { cluster_id } = await requireProblemOfOriginal(acting, issue, original);
  const own = await takeUp(acting, await subjectOfIssue(store.db, issue));
  if (own.cluster_id !== cluster_id) {
    const reason = duplicateReason(issue, original);
    await acting.perform("cluster merge", { cluster_id, others: [own.cluster_id], reason });
  }
  await store.transaction((tx) => confirmDuplicate(tx, issue, original));
}
