import type { Config } from "../../core/config/config.ts";
import { isReviewedOnForge } from "../../core/config/forge.ts";
import type { Judgement, Reason } from "../../core/records/evidence.ts";
import type { Attempt, Review, Task } from "../../core/records/task.ts";
import { isProgram } from "../../core/roles.ts";
import type { Db } from "../../store/schema.ts";
import { reviewsOf, waiversOf } from "../../store/tasks.ts";
import { digest } from "../../system/ids.ts";
import type { Policy } from "../../system/policy.ts";

/** The gate that keeps a worker from reviewing their own patch. */
export const SELF_REVIEW = "self_review";

/** The gates that a plan with gaps raises. */
export const PLAN_GATES: readonly string[] = ["plan_partial", "plan_blocked"];

/** The gates that these judgements raised. A merge conflict is none, since no waiver would let it merge. */
export function listGates(judgements: ReadonlyArray<Judgement | null>): string[] {
  const codes = judgements.flatMap((judgement) => judgement?.reasons ?? []).map(({ code }) => code);
  return [...new Set(codes)].filter((code) => code !== "merge_conflict");
}

export async function waivedGates(db: Db, { task_id, head }: Pick<Attempt, "task_id" | "head">): Promise<string[]> {
  return (await waiversOf(db, task_id)).filter((waiver) => waiver.head === head).map(({ gate }) => gate);
}

/** The judgement's reasons that no waiver covers. The judgement itself never changes. */
export async function unwaivedReasons(db: Db, attempt: Attempt, { reasons }: Judgement): Promise<Reason[]> {
  const waived = await waivedGates(db, attempt);
  return reasons.filter(({ code }) => !waived.includes(code));
}

/** The gates that hold a blocked attempt until an owner waives them. */
export async function blockingGates(db: Db, attempt: Attempt | undefined): Promise<string[]> {
  if (attempt?.status !== "blocked" || !attempt.proof) return [];
  return [...new Set((await unwaivedReasons(db, attempt, attempt.proof)).map(({ code }) => code))];
}

export function explainReasons(reasons: readonly Reason[]): string {
  return reasons.map(({ code, message }) => `${code}: ${message}`).join("\n");
}

/** What a review is bound to. */
export function reviewBinding(
  task: Task,
  head: string,
  policy: Policy,
): Pick<Review, "head" | "contract_digest" | "policy_digest"> {
  return { head, contract_digest: digest(task.contract), policy_digest: policy.digest };
}

/** Where the pull request is the review, a program may send a patch back, but only a person approves it. */
export function mayApprove(config: Config, reviewer: string): boolean {
  return !isReviewedOnForge(config) || !isProgram(reviewer);
}

/** The reviews that count, oldest first: all but the approvals that were withdrawn, or are only a program's advice. */
export function countingReviews(config: Config, reviews: readonly Review[]): Review[] {
  return reviews.filter(
    ({ report, reviewer, withdrawn_at }) =>
      report.verdict !== "approve" || (!withdrawn_at && mayApprove(config, reviewer)),
  );
}

/** Approval is derived and never stored: it is the latest review, while that approves this head, contract and policy. */
export async function currentApproval(
  config: Config,
  db: Db,
  task: Task,
  attempt: Attempt,
  policy: Policy,
): Promise<Review | undefined> {
  const review = countingReviews(config, await reviewsOf(db, task.task_id)).at(-1);
  if (review?.report.verdict !== "approve" || attempt.status !== "proven" || !attempt.head) return undefined;
  const bound = reviewBinding(task, attempt.head, policy);
  const holds =
    review.head === bound.head &&
    review.contract_digest === bound.contract_digest &&
    review.policy_digest === bound.policy_digest;
  return holds ? review : undefined;
}
