import type { PullReview } from "../../../core/ports/forge.ts";
import type { Review } from "../../../core/records/task.ts";
import { forgeActorId } from "../../../core/roles.ts";
import { fetchTarget } from "../../../domain/outward/forge.ts";
import { currentApproval, SELF_REVIEW, waivedGates } from "../../../domain/tasks/approval.ts";
import { moveTask } from "../../../domain/tasks/move.ts";
import { applyApproval, draftReview } from "../../../domain/tasks/reviews.ts";
import { currentTarget, hasBase, type Target } from "../../../domain/tasks/trial-merge.ts";
import { updatePullRequest } from "../../../store/pull-requests.ts";
import { addReview, reviewsOf, setWithdrawn } from "../../../store/tasks.ts";
import { type Policy, readPolicy } from "../../../system/policy.ts";
import type { ReviewSync } from "./review-sync.ts";
import { reviewKey } from "./reviewers.ts";

/** Makes the task's approval follow these writers' verdicts. Says what happened, if the task moved. */
export async function followApprovals(
  sync: ReviewSync,
  verdicts: readonly PullReview[],
): Promise<{ approved: string } | { sentBack: string } | undefined> {
  const { context, task, record, published, handled } = sync;
  const { store, config } = context;
  const mayAuthorApprove = (await waivedGates(store.db, published)).includes(SELF_REVIEW);
  const given = verdicts
    .filter(({ verdict, head }) => verdict === "approve" && head === published.head)
    .filter((review) => mayAuthorApprove || handled[reviewKey(review)] !== "author");
  const recorded = (await reviewsOf(store.db, task.task_id)).filter(
    ({ forge_id, head, report }) => forge_id && head === published.head && report.verdict === "approve",
  );
  const isGiven = ({ forge_id }: Review): boolean => given.some((review) => reviewKey(review) === forge_id);
  const changed = recorded.filter((review) => isGiven(review) === (review.withdrawn_at !== null));
  const unrecorded = given.findLast((review) => !recorded.some(({ forge_id }) => forge_id === reviewKey(review)));

  if (unrecorded && !record.judged[reviewKey(unrecorded)]) await fetchTarget(context);
  const target = await currentTarget(context);
  const draft = unrecorded && (await draftApproval(sync, unrecorded, target));
  const isOnTarget = await hasBase(context, target, published);

  return store.transaction(async (tx) => {
    const findApproval = (): Promise<Review | undefined> => currentApproval(config, tx, task, published, target.policy);
    await updatePullRequest(tx, task.task_id, { judged: handled, policy_digest: target.policy.digest });
    for (const review of changed) await setWithdrawn(tx, review.review_id, isGiven(review) ? null : store.now());
    if (draft && !(await findApproval())) await addReview(tx, draft);
    const approval = await findApproval();
    if (task.status === "review_pending")
      return approval && isOnTarget ? { approved: await applyApproval(tx, context, task, approval) } : undefined;
    // The merge step deals with an approval that a change of policy has voided.
    const withdrawn = approval ? undefined : changed.find((review) => !isGiven(review));
    if (!withdrawn) return undefined;
    const reason = `the approval of ${withdrawn.reviewer} no longer holds on ${sync.pull.url}`;
    await moveTask(tx, context, task, "review_pending", { reason, evidence: [withdrawn.review_id] });
    return { sentBack: reason };
  });
}

async function draftApproval(sync: ReviewSync, review: PullReview, target: Target): Promise<Review> {
  const findings = review.text.trim() ? [{ message: review.text }] : [];
  return draftReview(sync.context, sync.task, sync.published, await policyWhenGiven(sync, review, target), {
    reviewer: forgeActorId(sync.forge.kind, review.by),
    forge_id: reviewKey(review),
    report: { verdict: "approve", findings, risks: [], recommendation: null },
    lessons: [],
  });
}

/** The policy may have changed between an approval and this look at it. The commits' times then say which came first. */
async function policyWhenGiven(
  { context, record, published }: ReviewSync,
  review: PullReview,
  target: Target,
): Promise<Policy> {
  const isUnchanged = !record.judged[reviewKey(review)] && record.policy_digest === target.policy.digest;
  const seconds = Math.floor(Date.parse(review.submitted_at ?? "") / 1000);
  if (isUnchanged || Number.isNaN(seconds)) return target.policy;
  const range = `${published.base}..${target.commit}`;
  const then = await context.git.ask(["rev-list", "-1", "--first-parent", `--min-age=${seconds - 1}`, range, "--"]);
  return readPolicy(context.git, context, then || published.base);
}
