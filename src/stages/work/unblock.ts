import { invalid, refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Attempt, Task } from "../../core/records/task.ts";
import { listOf } from "../../core/text.ts";
import type { Leased } from "../../domain/step.ts";
import { PLAN_GATES, SELF_REVIEW } from "../../domain/tasks/approval.ts";
import { latestAttempt, trialMergesOf, updateAttempt } from "../../store/attempts.ts";
import { linkedAttempt } from "../../store/links.ts";
import type { Db } from "../../store/schema.ts";
import { addWaiver, forgetVerifications, reviewsOf, verificationsOf } from "../../store/tasks.ts";

async function judgedAttempt(tx: Db, { task_id }: Task): Promise<Attempt & { head: string }> {
  const attempt = await latestAttempt(tx, task_id);
  const isRejected = (await reviewsOf(tx, task_id)).some(
    ({ head, report }) => head === attempt?.head && report.verdict !== "approve",
  );
  if (isRejected)
    throw refused("changes_requested", `A review sent the latest patch of ${task_id} back.`, "It takes a new attempt.");
  if (attempt?.head) return { ...attempt, head: attempt.head };
  throw refused(
    "no_patch",
    `The latest attempt at ${task_id} has offered no patch.`,
    `See \`hearsay task show ${task_id}\`.`,
  );
}

/** A linked fix is merged before it is proven, so its proof stays open until a release is verified. */
export async function hasOpenProof(db: Db, { task_id, status }: Task): Promise<boolean> {
  if (status === "implementing") return true;
  const linked = ["release_ready", "released"].includes(status) && (await linkedAttempt(db, task_id));
  return Boolean(linked && linked.status !== "proven");
}

/** Makes the latest patch due for its proof again, without using an attempt. */
export async function proveAgain({ store }: Leased, task: Task): Promise<void> {
  if (!(await hasOpenProof(store.db, task))) throw illegalMove(task.task_id, task.status, "be proven again");
  return store.transaction(async (tx) =>
    updateAttempt(tx, (await judgedAttempt(tx, task)).attempt_id, { status: "submitted" }),
  );
}

/** Records an owner's exception to one gate, for the latest head only. */
export async function waiveGate({ store, actor }: Leased, task: Task, gate: string, reason: string): Promise<void> {
  const { task_id, status } = task;
  const isProofOpen = await hasOpenProof(store.db, task);
  const isWaivable =
    status === "released"
      ? isProofOpen || PLAN_GATES.includes(gate)
      : ["implementing", "review_pending", "release_ready"].includes(status);
  if (!isWaivable) throw illegalMove(task_id, status, "have a gate waived");
  return store.transaction(async (tx) => {
    const attempt = await judgedAttempt(tx, task);
    const later = [...(await trialMergesOf(tx, attempt.attempt_id)), ...(await verificationsOf(tx, task_id))];
    const judgements = [attempt.proof, ...later.map(({ judgement }) => judgement)];
    const codes = judgements.flatMap((judgement) => judgement?.reasons ?? []).map(({ code }) => code);
    const gates = [...new Set([...codes, SELF_REVIEW])].filter((code) => code !== "merge_conflict");
    if (!gates.includes(gate)) {
      throw invalid(
        "unknown_gate",
        `${gate} is not a gate that stands in the way of ${task_id}.`,
        `Name ${listOf(gates, "or")}.`,
      );
    }
    await addWaiver(tx, { task_id, head: attempt.head, gate, reason, waived_by: actor.id, waived_at: store.now() });
    // Without its record, the release is due to be checked again.
    if (status === "released") await forgetVerifications(tx, task_id, task.release ?? "");
    if (isProofOpen && gate !== SELF_REVIEW) await updateAttempt(tx, attempt.attempt_id, { status: "submitted" });
  });
}
