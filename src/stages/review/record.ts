import { posix } from "node:path";
import type { Finding, Review, Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import type { Leased } from "../../domain/step.ts";
import { reviewBinding } from "../../domain/tasks/approval.ts";
import { failAttempt, moveTask } from "../../domain/tasks/move.ts";
import type { ProvenAttempt } from "../../domain/tasks/patch.ts";
import { addReview } from "../../store/tasks.ts";
import type { Git } from "../../system/git/git.ts";
import { newId } from "../../system/ids.ts";
import type { Policy } from "../../system/policy.ts";
import { redact } from "../../system/redaction/index.ts";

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

function describeFinding({ file, line, message }: Finding): string {
  return file ? `${file}${line ? `:${line}` : ""}: ${message}` : message;
}

/** The places that findings name and none of `commits` has. */
export async function missingPlaces(
  git: Git,
  findings: readonly Finding[],
  commits: readonly string[],
): Promise<string[]> {
  const missing: string[] = [];
  for (const { file, line } of findings) {
    if (file === undefined && line === undefined) continue;
    const texts = await Promise.all(commits.map((commit) => git.readFile(commit, posix.normalize(file ?? ""))));
    const length = Math.max(...texts.map((text) => text?.replace(/\n$/, "").split("\n").length ?? 0));
    if ((line ?? 1) < 1 || (line ?? 1) > length) missing.push(`${file ?? "(no file)"}:${line ?? 1}`);
  }
  return missing;
}
