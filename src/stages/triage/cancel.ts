import { type Actor, authorize } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { requireAllowed } from "../../domain/tasks/eligibility.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { getDecision } from "../../store/decisions.ts";
import { getTask } from "../../store/tasks.ts";

/** Sends an unmerged task back to triage. It needs no lease: ending the task revokes whichever one is held. */
export function cancelTask(project: Project, actor: Actor, task_id: string, reason: string): Promise<void> {
  const { store } = project;
  return store.transaction(async (tx) => {
    const task = await getTask(tx, task_id);
    await requireAllowed(project, task, "cancel", tx);
    if ((await getDecision(tx, task.decision_id)).owner !== actor.id) authorize(actor, "reverse_decision");
    await moveTask(tx, { actor, store }, task, "triaged", { reason: `Cancelled: ${reason}` });
  });
}
