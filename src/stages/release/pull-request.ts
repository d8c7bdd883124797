import { findMergeBlocker, listSkippedChecks } from "../../adapters/forges/checks.ts";
import { listChangeRequests } from "../../adapters/forges/reviews.ts";
import { isReviewedOnForge } from "../../core/config/forge.ts";
import { inert } from "../../core/control-characters.ts";
import { blocked } from "../../core/errors.ts";
import type { Forge, Pull, ReviewsAndChecks } from "../../core/ports/forge.ts";
import type { PullRequest } from "../../core/records/pull-request.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { fetchTarget, type ProjectForge } from "../../domain/outward/forge.ts";
import type { Leased } from "../../domain/step.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { addAttempt, attemptsOf, latestAttempt, patchOf, savePatch, updateAttempt } from "../../store/attempts.ts";
import { pullRequestOf, updatePullRequest } from "../../store/pull-requests.ts";
import type { Db } from "../../store/schema.ts";
import { updateTask } from "../../store/tasks.ts";
import { redact } from "../../system/redaction/index.ts";
import { followReview } from "./forge-review/follow.ts";

const MOST_REQUESTS_SHOWN = 20;
const REQUEST_LENGTH = 4000;
const LACKS_APPROVALS = /^the forge refused: .*\bapprov/i;

/** A task's fix has landed, or the task has gone back to an earlier state. */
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

/**
 * Reads an unmerged task's pull request and stores what it shows, so that a survey needs no network. Where the pull
 * request is the review, the task moves with it. A poll leaves out the requests that only matter just before an act.
 */
export async function syncPullRequest(
  context: Leased,
  forge: ProjectForge,
  task: Task,
  { isPoll = false } = {},
): Promise<Ending | { open: Pull; approved?: string } | undefined> {
  const { store, config } = context;
  const record = await pullRequestOf(store.db, task.task_id);
  if (!record) return undefined;
  const pull = await findTaskPull(forge, task, record);
  if (pull && pull.state !== "open") return recordEnding(context, task, record, pull);

  // A pull request shows a push a moment later than its branch does.
  const trustsPullHead = isPoll && isReviewedOnForge(config) && pull?.head === record.offered;
  const head = trustsPullHead ? pull.head : await forge.branchHead(pullBranch(task));
  const foreign_head = head && !isOurs(head, record) ? head : null;
  const save = (readiness: Partial<PullRequest>): Promise<void> => {
    const seen = { number: pull?.number ?? null, url: pull?.url ?? null, foreign_head, ...readiness };
    return store.transaction((tx) => updatePullRequest(tx, task.task_id, seen));
  };
  const objection = foreign_head
    ? describeForeignPush(task, foreign_head)
    : pull && findMismatch(context, pull, record);
  if (!pull || objection) {
    await save({ objection: objection ?? null, skipped_checks: [] });
    return pull && { open: pull };
  }
  if (!isReviewedOnForge(config)) {
    await save(await readinessOf(context, await forge.reviewsAndChecks(pull)));
    return { open: pull };
  }

  const { said, hasRules, hasNews, approved, sentBack } = await followReview(
    { context, forge, task, pull, record },
    isPoll,
  );
  const readiness = await readinessOf(context, said);
  // Asking the forge to merge on every run would change nothing until someone else approves.
  const lacksApprovals = isPoll && !hasNews && LACKS_APPROVALS.test(record.objection ?? "");
  await save({
    ...readiness,
    ...(!hasRules && { skipped_checks: record.skipped_checks }),
    ...(lacksApprovals && { objection: readiness.objection ?? record.objection }),
  });
  return sentBack ? { sentBack } : { open: pull, approved };
}

function findMismatch({ config }: Leased, pull: Pull, { offered }: PullRequest): string | undefined {
  if (pull.base !== config.project.target) return `it no longer leads to ${config.project.target}`;
  return pull.head === offered ? undefined : `it does not show ${shortCommit(offered)} yet`;
}

async function readinessOf({ config }: Leased, said: ReviewsAndChecks): Promise<Partial<PullRequest>> {
  const requests = listChangeRequests(said.reviews).slice(0, MOST_REQUESTS_SHOWN);
  return {
    objection: findMergeBlocker(said, config.forge.kind === "git" ? [] : config.forge.required_checks),
    skipped_checks: listSkippedChecks(said),
    change_requests: await Promise.all(
      requests.map(async ({ by, text }) => ({ by, text: inert(await redact(text)).slice(0, REQUEST_LENGTH) })),
    ),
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
    if (isReviewedOnForge(context.config))
      await restoreMergedAttempt(tx, context, task, isOurs(head, record) ? head : (record.pushed ?? record.offered));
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
  if (isReviewedOnForge(context.config)) return { landed };
  // The release is verified with the latest attempt's test, so there has to be one.
  const attempt = await latestAttempt(context.store.db, task.task_id);
  const isProven = attempt?.status === "proven" && (attempt.head === head || task.status === "release_ready");
  return isProven
    ? { landed }
    : { sentBack: `${url} was merged as ${shortCommit(landed)}, after its patch was sent back` };
}

/** A maintainer may merge a patch that was sent back. It becomes the latest attempt, whose test verifies the release. */
async function restoreMergedAttempt(tx: Db, { store }: Leased, task: Task, head: string): Promise<void> {
  const attempts = await attemptsOf(tx, task.task_id);
  const [merged, latest] = [attempts.findLast((attempt) => attempt.head === head), attempts.at(-1)];
  if (!merged || !latest) return;
  if (merged === latest) return updateAttempt(tx, merged.attempt_id, { status: "proven", failure: null });
  const now = store.now();
  if (latest.status !== "failed") {
    const failure = `The patch of attempt ${merged.number} was merged in its place.`;
    await updateAttempt(tx, latest.attempt_id, { status: "failed", failure, ended_at: now });
  }
  const copy = await addAttempt(tx, task, {
    ...merged,
    status: "proven",
    failure: null,
    started_at: now,
    ended_at: now,
  });
  await savePatch(tx, copy.attempt_id, await patchOf(tx, merged.attempt_id));
}
