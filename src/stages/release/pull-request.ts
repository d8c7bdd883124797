import { findMergeBlocker, listSkippedChecks } from "../../adapters/forges/checks.ts";
import { blocked } from "../../core/errors.ts";
import type { Forge, Pull } from "../../core/ports/forge.ts";
import type { PullRequest } from "../../core/records/pull-request.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { fetchTarget, type ProjectForge } from "../../domain/outward/forge.ts";
import type { Leased } from "../../domain/step.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { latestAttempt } from "../../store/attempts.ts";
import { pullRequestOf, updatePullRequest } from "../../store/pull-requests.ts";
import { updateTask } from "../../store/tasks.ts";

/** What became of a task when its pull request stopped being open. */
export type Ending = { landed: string } | { sentBack: string };

export function pullBranch({ task_id }: Task): string {
  return `hearsay/${task_id}`;
}

export function isOurs(head: string, record: PullRequest | undefined): boolean {
  return head === record?.pushed || head === record?.offered;
}

export function describeForeignPush(task: Task, head: string): string {
  return `someone else pushed ${shortCommit(head)} to ${pullBranch(task)}, which voids the approval`;
}

/** With no number on record, a crash may still have come after the pull request was opened. */
export function findTaskPull(forge: Forge, task: Task, record: PullRequest | undefined): Promise<Pull | undefined> {
  return record?.number ? forge.readPull(record.number) : forge.findPull(pullBranch(task), task.created_at);
}

/** Reads an unmerged task's pull request and stores what it shows, so that a survey needs no network. */
export async function syncPullRequest(
  context: Leased,
  forge: ProjectForge,
  task: Task,
): Promise<Ending | { open: Pull } | undefined> {
  const { store } = context;
  const record = await pullRequestOf(store.db, task.task_id);
  if (!record) return undefined;
  const pull = await findTaskPull(forge, task, record);
  if (pull && pull.state !== "open") return recordEnding(context, task, record, pull);

  // A pull request shows a push a moment later than its branch does.
  const head = await forge.branchHead(pullBranch(task));
  const foreign_head = head && !isOurs(head, record) ? head : null;
  const readiness =
    pull && !foreign_head
      ? await readReadiness(context, forge, pull, record)
      : { objection: foreign_head && describeForeignPush(task, foreign_head) };
  const seen = { number: pull?.number ?? null, url: pull?.url ?? null, foreign_head, skipped_checks: [], ...readiness };
  await store.transaction((tx) => updatePullRequest(tx, task.task_id, seen));
  return pull && { open: pull };
}

async function readReadiness(
  { config }: Leased,
  forge: Forge,
  pull: Pull,
  record: PullRequest,
): Promise<Partial<PullRequest>> {
  if (pull.base !== config.project.target) return { objection: `it no longer leads to ${config.project.target}` };
  if (pull.head !== record.offered) return { objection: `it does not show ${shortCommit(record.offered)} yet` };
  const said = await forge.reviewsAndChecks(pull);
  return {
    objection: findMergeBlocker(said, config.forge.kind === "git" ? [] : config.forge.required_checks),
    skipped_checks: listSkippedChecks(said),
  };
}

async function recordEnding(context: Leased, task: Task, record: PullRequest, pull: Pull): Promise<Ending> {
  const { store } = context;
  const ending = await endingOf(context, task, pull);
  const { number, url, state, head } = pull;
  const foreign_head = isOurs(head, record) ? null : head;
  await store.transaction(async (tx) => {
    await updatePullRequest(tx, task.task_id, { number, url, state, foreign_head, objection: null, queued: null });
    if ("sentBack" in ending)
      return moveTask(tx, context, task, "triaged", { reason: ending.sentBack, evidence: [url] });
    await updateTask(tx, task.task_id, ending);
    if (task.status !== "release_ready")
      await moveTask(tx, context, task, "release_ready", { reason: `${url} was merged`, evidence: [ending.landed] });
  });
  return ending;
}

async function endingOf(context: Leased, task: Task, { url, state, base, head, landed }: Pull): Promise<Ending> {
  const { target } = context.config.project;
  if (state === "closed") return { sentBack: `${url} was closed without being merged` };
  if (base !== target) return { sentBack: `${url} was merged into another branch than ${target}` };
  await fetchTarget(context);
  if (!landed || !(await context.git.isAncestor(landed, await targetHead(context)))) {
    throw blocked(
      "merge_not_seen",
      `${url} is merged, but ${target} does not have its commit.`,
      `Try again in a moment. If ${target} was rewritten, cancel the task.`,
    );
  }
  // The release is verified with the latest attempt's test, so there has to be one.
  const attempt = await latestAttempt(context.store.db, task.task_id);
  const isProven = attempt?.status === "proven" && (attempt.head === head || task.status === "release_ready");
  return isProven
    ? { landed }
    : { sentBack: `${url} was merged as ${shortCommit(landed)}, after its patch was sent back` };
}
