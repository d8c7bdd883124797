import type { Review, Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import type { Leased } from "../../domain/step.ts";
import { reviewBinding } from "../../domain/tasks/approval.ts";
import { failAttempt, moveTask } from "../../domain/tasks/move.ts";
import type { ProvenAttempt } from "../../domain/tasks/patch.ts";
import { addReview } from "../../store/tasks.ts";
import { newId } from "../../system/ids.ts";
import type { Policy } from "../../system/policy.ts";
import { redact } from "../../system/redaction/index.ts";
import { describeFinding } from "./findings.ts";

export type Verdict = Pick<Review, "reviewer" | "report" | "lessons">;

/** Stores a review, bound to the head, contract and policy that it saw, and moves the task as it says. */
export async function recordReview(
  context: Leased,
  task: Task,
  attempt: ProvenAttempt,
  policy: Policy,
  given: Verdict,
): Promise<string> {
  const { store } = context;
  const findings = await Promise.all(
    given.report.findings.map(async (finding) => ({ ...finding, message: await redact(finding.message) })),
  );
  const review: Review = {
    ...given,
    ...reviewBinding(task, attempt.head, policy),
    report: { ...given.report, findings },
    review_id: newId("r"),
    task_id: task.task_id,
    attempt_id: attempt.attempt_id,
    reviewed_at: store.now(),
  };
  const reviewer = { store, actor: { ...context.actor, id: review.reviewer } };
  return store.transaction(async (tx) => {
    await addReview(tx, review);
    const evidence = [review.review_id, attempt.head];
    if (review.report.verdict === "approve") {
      const reason = `${review.reviewer} approved ${shortCommit(attempt.head)}`;
      await moveTask(tx, reviewer, task, "release_ready", { reason, evidence });
      return reason;
    }
    const request = `${review.reviewer} asked for changes.`;
    if (task.status === "release_ready")
      await moveTask(tx, reviewer, task, "review_pending", { reason: request, evidence });
    return failAttempt(tx, reviewer, attempt, [request, ...findings.map(describeFinding)].join("\n"));
  });
}
