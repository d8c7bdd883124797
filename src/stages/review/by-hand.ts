import { invalid, refused } from "../../core/errors.ts";
import type { ReviewReport, Task } from "../../core/records/task.ts";
import { listOf } from "../../core/text.ts";
import { lessonsForTask } from "../../domain/lessons/relevant.ts";
import type { Leased } from "../../domain/step.ts";
import { mayApprove, SELF_REVIEW, waivedGates } from "../../domain/tasks/approval.ts";
import { requireAllowed } from "../../domain/tasks/eligibility.ts";
import { failAttempt } from "../../domain/tasks/move.ts";
import {
  type ProvenAttempt,
  provenAttempt,
  requireTaskAsSeen,
  type SeenTask,
  withPatch,
} from "../../domain/tasks/patch.ts";
import { currentTarget, tryMerge } from "../../domain/tasks/trial-merge.ts";
import { attemptsOf } from "../../store/attempts.ts";
import { missingPlaces, recordReview } from "./record.ts";

/** A person's review. It is refused if the task's head is not the one that they say they read. */
export async function reviewByHand(context: Leased, task: Task, report: ReviewReport, seen: SeenTask): Promise<void> {
  const { store, actor } = context;
  const approves = report.verdict === "approve";
  await requireAllowed(context, task, report.verdict);
  if (approves && !mayApprove(context.config, actor.id))
    throw refused(
      "review_on_forge",
      `${actor.id} cannot approve ${task.task_id} here, because forge.review is forge.`,
      "Approve its pull request.",
    );

  const attempt = await provenAttempt(store.db, task);
  await requireTaskAsSeen(store.db, task, seen);
  const missing = await withPatch(context, attempt, (bench) =>
    missingPlaces(bench.git, report.findings, [attempt.head, attempt.base]),
  );
  if (missing.length > 0) {
    throw invalid(
      "unknown_place",
      `The patched code has no ${listOf(missing, "or")}.`,
      "Give paths from the repository's root, and lines as they are after the patch.",
    );
  }
  const target = await currentTarget(context);
  if (approves) {
    await requireIndependence(context, attempt);
    const trial = await withPatch(context, attempt, (bench) => tryMerge(context, bench, attempt, target));
    if (trial.outcome === "fail") await store.transaction((tx) => failAttempt(tx, context, attempt, trial.failure));
    if (trial.outcome !== "pass")
      throw refused("trial_merge_failed", trial.failure, `See \`hearsay task show ${task.task_id}\`.`);
  }
  const { given: lessons } = await lessonsForTask(context, task, target.commit, attempt.files);
  await recordReview(context, task, attempt, target.policy, { reviewer: actor.id, report, lessons });
}

/** Whoever offered any of the task's patches is its worker, since a later attempt may build on theirs. */
async function requireIndependence({ store, actor }: Leased, attempt: ProvenAttempt): Promise<void> {
  const hasWorked = (await attemptsOf(store.db, attempt.task_id)).some(
    ({ worker, head }) => worker === actor.id && head,
  );
  if (!hasWorked || (await waivedGates(store.db, attempt)).includes(SELF_REVIEW)) return;
  throw refused(
    SELF_REVIEW,
    `${actor.id} worked on this patch, and so cannot approve it.`,
    `Ask someone else. An owner who works alone can run \`hearsay task waive ${attempt.task_id} --gate ${SELF_REVIEW} --reason "..."\`.`,
  );
}
