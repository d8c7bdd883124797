import { posix } from "node:path";
import type { Finding, Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import type { Leased } from "../../domain/step.ts";
import { mayApprove } from "../../domain/tasks/approval.ts";
import type { ProvenAttempt } from "../../domain/tasks/patch.ts";
import { applyApproval, draftReview, sendBack, type Verdict } from "../../domain/tasks/reviews.ts";
import { addReview } from "../../store/tasks.ts";
import type { Git } from "../../system/git/git.ts";
import type { Policy } from "../../system/policy.ts";

/** Stores a review, and moves the task as it says. */
export async function recordReview(
  context: Leased,
  task: Task,
  attempt: ProvenAttempt,
  policy: Policy,
  given: Verdict,
): Promise<string> {
  const review = await draftReview(context, task, attempt, policy, given);
  const { reviewer, report } = review;
  return context.store.transaction(async (tx) => {
    await addReview(tx, review);
    if (report.verdict !== "approve") {
      const failure = [`${reviewer} asked for changes.`, ...report.findings.map(describeFinding)].join("\n");
      return sendBack(tx, context, { task, attempt, review }, failure);
    }
    return mayApprove(context.config, reviewer)
      ? applyApproval(tx, context, task, review)
      : `${reviewer} has no objection to ${shortCommit(attempt.head)}`;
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
