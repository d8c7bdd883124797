import type { State } from "../../core/lifecycle.ts";
import type { Attempt, Task } from "../../core/records/task.ts";
import { count } from "../../core/text.ts";
import { attemptsAtProblem, updateAttempt } from "../../store/attempts.ts";
import { type MoveRequest, moveCluster } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";
import { getTask } from "../../store/tasks.ts";
import type { Leased } from "../step.ts";

export type Mover = Pick<Leased, "actor" | "store">;
type Grounds = Pick<MoveRequest, "reason" | "evidence" | "intents"> & { actor?: string };

export function moveTask(tx: Db, { actor, store }: Mover, task: Task, to: State, grounds: Grounds): Promise<void> {
  return moveCluster(tx, { cluster_id: task.cluster_id, to, at: store.now(), actor: actor.id, ...grounds });
}

/**
 * Ends an attempt as failed. The task goes to `retryIn` for another one, or back to triage when its budget is spent.
 * Returns what became of it, in words.
 */
export async function failAttempt(
  tx: Db,
  mover: Mover,
  attempt: Attempt,
  failure: string,
  retryIn: "implementing" | "accepted" | "triaged" = "implementing",
): Promise<string> {
  await updateAttempt(tx, attempt.attempt_id, { status: "failed", failure, ended_at: mover.store.now() });
  const task = await getTask(tx, attempt.task_id);
  const used = (await attemptsAtProblem(tx, task.cluster_id)).length;
  const isSpent = used >= task.contract.budget.attempts;
  const to = isSpent ? "triaged" : retryIn;
  const failed = `attempt ${attempt.number} failed: ${failure.split("\n")[0]}`;
  const reason = isSpent
    ? `${failed} The budget of ${count(task.contract.budget.attempts, "attempt")} is spent.`
    : failed;
  if (task.status !== to) await moveTask(tx, mover, task, to, { reason, evidence: [attempt.attempt_id] });
  return reason;
}
