import type { WaitOperation } from "../../core/records/wait.ts";
import type { Permission } from "../../core/roles.ts";
import { isAgent } from "../../domain/agents/waits.ts";
import type { Project } from "../../domain/project.ts";
import { listGates, SELF_REVIEW } from "../../domain/tasks/approval.ts";
import type { TaskAction, TaskFacts } from "../../domain/tasks/eligibility.ts";
import { findBlocker, isWaivable, permissionFor, readTaskFacts, TASK_ACTIONS } from "../../domain/tasks/eligibility.ts";
import type { TaskView } from "./view.ts";

export interface TaskChoices {
  /** The actions to offer: nothing blocks them, and they would change something. */
  actions: Array<{ name: TaskAction; permission: Permission }>;
  /** The gates that stand in the way, and that an owner could waive. */
  waivable: string[];
}

type View = Omit<TaskView, keyof TaskChoices>;

export async function taskChoices(project: Project, view: View): Promise<TaskChoices> {
  if (view.ended_at) return { actions: [], waivable: [] };
  const facts = { ...(await readTaskFacts(project, project.store.db, view)), isApproved: view.approval !== null };
  const { attempt, pull } = facts;
  const isJudged = view.proof !== null && attempt?.status !== "submitted";
  const waivable = isJudged && !findBlocker("waive", facts) ? listOpenGates(view, facts) : [];
  const waitsFor = (operation: WaitOperation): boolean =>
    view.pending.waiting.some((wait) => wait.operation === operation);
  const isPointless: Partial<Record<TaskAction, boolean>> = {
    start: !waitsFor("task start"),
    publish: Boolean(pull?.url) && !waitsFor("task publish"),
    prove: !isJudged,
    waive: waivable.length === 0,
  };
  // Whoever holds the lease is the only writer. Cancelling revokes it.
  const candidates: TaskAction[] = view.pending.running.length > 0 ? ["cancel"] : TASK_ACTIONS;
  const names = candidates.filter((name) => !isPointless[name] && !findBlocker(name, facts));
  return { actions: names.map((name) => ({ name, permission: permissionFor(name) })), waivable };
}

function listOpenGates(view: View, facts: TaskFacts): string[] {
  const { status, head, proof, trial_merge, verifications, attempts, waivers } = view;
  const gates = listGates([proof, trial_merge, ...verifications.map(({ judgement }) => judgement)]);
  const hasPersonWorked = attempts.some((attempt) => attempt.head && !isAgent(attempt.worker));
  if (status === "review_pending" && hasPersonWorked) gates.push(SELF_REVIEW);
  const isWaived = (gate: string): boolean => waivers.some((waiver) => waiver.head === head && waiver.gate === gate);
  return gates.filter((gate) => isWaivable(gate, facts) && !isWaived(gate));
}
