import type { Attempt, Review, Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import type { Db } from "../../store/schema.ts";
import { newId } from "../../system/ids.ts";
import type { Policy } from "../../system/policy.ts";
import { redact } from "../../system/redaction/index.ts";
import { reviewBinding } from "./approval.ts";
import { failAttempt, type Mover, moveTask } from "./move.ts";
import type { ProvenAttempt } from "./patch.ts";

/** The `reviewer` of the record that holds what failed checks reported. */
export const FAILED_CHECKS = "checks";
const FINDING_LENGTH = 10_000;

export type Verdict = Pick<Review, "reviewer" | "report" | "lessons"> & Partial<Pick<Review, "forge_id">>;

/** The record of a review, without secrets, and bound to the head, contract and policy that it saw. */
export async function draftReview(
  { store }: Mover,
  task: Task,
  attempt: ProvenAttempt,
  policy: Policy,
  given: Verdict,
): Promise<Review> {
  const findings = await Promise.all(
    given.report.findings.map(async (finding) => ({
      ...finding,
      message: (await redact(finding.message)).slice(0, FINDING_LENGTH),
    })),
  );
  return {
    forge_id: null,
    ...given,
    ...reviewBinding(task, attempt.head, policy),
    report: { ...given.report, findings },
    review_id: newId("r"),
    task_id: task.task_id,
    attempt_id: attempt.attempt_id,
    reviewed_at: store.now(),
    withdrawn_at: null,
  };
}

function asReviewer({ store, actor }: Mover, { reviewer }: Review): Mover {
  return { store, actor: { ...actor, id: reviewer } };
}

/** Moves the task on, in the reviewer's name. Says what happened. */
export async function applyApproval(tx: Db, mover: Mover, task: Task, review: Review): Promise<string> {
  const reason = `${review.reviewer} approved ${shortCommit(review.head)}`;
  const evidence = [review.review_id, review.head];
  await moveTask(tx, asReviewer(mover, review), task, "release_ready", { reason, evidence });
  return reason;
}

/** Fails the attempt in the reviewer's name. The first line of `failure` is the reason for the move. */
export async function sendBack(
  tx: Db,
  mover: Mover,
  { task, attempt, review }: { task: Task; attempt: Attempt; review: Review },
  failure: string,
): Promise<string> {
  const reviewer = asReviewer(mover, review);
  if (task.status === "release_ready") {
    const [reason = ""] = failure.split("\n", 1);
    await moveTask(tx, reviewer, task, "review_pending", { reason, evidence: [review.review_id, review.head] });
  }
  return failAttempt(tx, reviewer, attempt, failure);
}
