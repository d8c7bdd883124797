import { invalid } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf } from "../../core/text.ts";
import { needsSandbox, requireSandboxedProver } from "../../domain/sandbox.ts";
import type { Leased } from "../../domain/step.ts";
import { listGates, SELF_REVIEW } from "../../domain/tasks/approval.ts";
import { isProofOpen, isWaivable, requireAllowed } from "../../domain/tasks/eligibility.ts";
import { latestAttempt, trialMergesOf, updateAttempt } from "../../store/attempts.ts";
import type { Db } from "../../store/schema.ts";
import { addWaiver, forgetVerifications, verificationsOf } from "../../store/tasks.ts";

/** Makes the latest patch due for its proof again, without using an attempt. */
export async function proveAgain(context: Leased, task: Task): Promise<void> {
  const latest = await latestAttempt(context.store.db, task.task_id);
  if (latest && !task.landed && needsSandbox(latest)) await requireSandboxedProver(context);
  return context.store.transaction(async (tx) => {
    const { attempt } = await requireAllowed(context, task, "prove", tx);
    if (attempt) await updateAttempt(tx, attempt.attempt_id, { status: "submitted" });
  });
}

/** The gates that the latest patch has raised: in its proof, its trial merges and its releases. */
export async function listRaisedGates(db: Db, task_id: string): Promise<string[]> {
  const attempt = await latestAttempt(db, task_id);
  if (!attempt) return [];
  const later = [...(await trialMergesOf(db, attempt.attempt_id)), ...(await verificationsOf(db, task_id))];
  return listGates([attempt.proof, ...later.map(({ judgement }) => judgement)]);
}

/** Records an owner's exception to one gate, for the latest head only. */
export function waiveGate(context: Leased, task: Task, gate: string, reason: string): Promise<void> {
  const { store, actor } = context;
  const { task_id, status } = task;
  return store.transaction(async (tx) => {
    const facts = await requireAllowed(context, task, "waive", tx);
    const { attempt } = facts;
    if (!attempt?.head || !isWaivable(gate, facts)) throw illegalMove(task_id, status, "have a gate waived");
    const gates = [...(await listRaisedGates(tx, task_id)), SELF_REVIEW];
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
    if (isProofOpen(facts) && gate !== SELF_REVIEW)
      await updateAttempt(tx, attempt.attempt_id, { status: "submitted" });
  });
}
