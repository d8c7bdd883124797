import { illegalMove, WORK_STATES } from "../../core/lifecycle.ts";
import { type Actor, authorize } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { getDecision } from "../../store/decisions.ts";
import { getTask } from "../../store/tasks.ts";

/** Sends an unmerged task back to triage. It needs no lease: ending the task revokes whichever one is held. */
export function cancelTask({ store }: Project, actor: Actor, task_id: string, reason: string): Promise<void> {
  return store.transaction(async (tx) => {
    const task = await getTask(tx, task_id);
    if (!WORK_STATES.includes(task.status)) throw illegalMove(task.task_id, task.status, "be cancelled");
    if (task.landed) {
      throw illegalMove(
        task.task_id,
        task.status,
        "be cancelled once merged",
        `Run \`hearsay task rollback ${task.task_id}\`.`,
      );
    }
    if ((await getDecision(tx, task.decision_id)).owner !== actor.id) authorize(actor, "reverse_decision");
    await moveTask(tx, { actor, store }, task, "triaged", { reason: `Cancelled: ${reason}` });
  });
}
