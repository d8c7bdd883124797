import { listChangeRequests } from "../../../adapters/forges/reviews.ts";
import type { ReviewsAndChecks } from "../../../core/ports/forge.ts";
import { attemptsOf } from "../../../store/attempts.ts";
import { updatePullRequest } from "../../../store/pull-requests.ts";
import { getTask } from "../../../store/tasks.ts";
import { followApprovals } from "./approval.ts";
import { passOnFeedback } from "./feedback.ts";
import type { ReviewSync } from "./review-sync.ts";
import { keepWriters } from "./reviewers.ts";

export interface FollowedReview {
  /** With only the current verdicts of those who may write. */
  said: ReviewsAndChecks;
  /** False if the forge's rules were not read, so that `said` requires no check. */
  hasRules: boolean;
  /** A verdict has come since the last look. */
  hasNews: boolean;
  approved?: string;
  sentBack?: string;
}

/**
 * Reads the reviews and checks of a pull request that is the review, and moves its task as they say. A poll that finds
 * nothing new asks only for those, unless an approved head is held up by something that the forge's rules decide.
 */
export async function followReview(
  seen: Pick<ReviewSync, "context" | "forge" | "task" | "pull" | "record">,
  isPoll: boolean,
): Promise<FollowedReview> {
  const { context, forge, pull, record } = seen;
  const { store } = context;
  // The caller's copy may be from before an earlier look moved it.
  const task = await getTask(store.db, seen.task.task_id);
  const isHeldUp = record.objection !== null && record.change_requests.length === 0;
  const hasRules = task.status === "release_ready" && (!isPoll || isHeldUp);
  const all = await forge.reviewsAndChecks(pull, { everyCheck: true, skipRules: !hasRules });
  const attempts = await attemptsOf(store.db, task.task_id);
  const attempt = attempts.findLast(({ head }) => head === pull.head);
  if (!attempt?.proof) return { said: all, hasRules, hasNews: false };

  const published = { ...attempt, head: pull.head, proof: attempt.proof };
  const sync: ReviewSync = { ...seen, task, attempts, published, handled: { ...record.judged } };
  const reviews = await keepWriters(
    sync,
    all.reviews.filter(({ isCurrent }) => isCurrent),
    !isPoll,
  );
  const hasNews = Object.keys(sync.handled).length > Object.keys(record.judged).length;
  const followed = { said: { ...all, reviews }, hasRules, hasNews };

  // While a later attempt is under way, feedback stays on the forge until that one has failed or is shown.
  const latest = attempts.at(-1);
  const isUnderReview = latest === attempt && attempt.status === "proven" && record.published === pull.head;
  const sentBack = isUnderReview || latest?.status === "failed" ? await passOnFeedback(sync, all, reviews) : undefined;
  if (sentBack) return { ...followed, sentBack };
  if (!isUnderReview) {
    await store.transaction((tx) => updatePullRequest(tx, task.task_id, { judged: sync.handled }));
    return followed;
  }
  const move = await followApprovals(sync, reviews);
  const isFreed = record.change_requests.length > 0 && listChangeRequests(reviews).length === 0;
  const needsRules = move ? "approved" in move : isFreed && task.status === "release_ready";
  if (hasRules || !needsRules) return { ...followed, ...move };
  return { said: { ...(await forge.reviewsAndChecks(pull)), reviews }, hasRules: true, hasNews, ...move };
}
