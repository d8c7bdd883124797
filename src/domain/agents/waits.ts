import { contributionScope } from "../../core/records/contribution.ts";
import { pullName } from "../../core/records/source-pull.ts";
import type { AgentRun, Task } from "../../core/records/task.ts";
import { DAY_MS, earlierBy } from "../../core/time/period.ts";
import { findActivePull } from "../../store/source-pulls.ts";
import { checkoutWait, whyCommandElsewhereWaits } from "../../system/checkout/drift.ts";
import { findExceededBudget } from "../budget.ts";
import { isSwitchedOff, waitAtDoor } from "../outward/door.ts";
import type { Project } from "../project.ts";
import { findSandboxLack, findSandboxWait } from "../sandbox.ts";
import type { TaskWait } from "../tasks/step.ts";

/** A pull request that nobody has touched for this long no longer keeps the worker agent away. */
const ACTIVE_DAYS = 14;

export const AGENT_PREFIX = "agent:";

export function isAgent(actorId: string): boolean {
  return actorId.startsWith(AGENT_PREFIX);
}

/** Why the role's agent may not start on the task now, if so. Most of these waits offer a person the job instead. */
export async function findAgentWait(
  project: Project,
  task: Task,
  role: AgentRun["role"],
): Promise<TaskWait | undefined> {
  const { config, store } = project;
  const { task_id } = task;
  const isWorker = role === "worker";
  const byHand = (on: string, why: string): TaskWait =>
    isWorker
      ? { on, why, operation: "task claim", input: { task_id } }
      : { on, why, operation: "task show", input: { task_id, diff: true } };
  if (!config.agents[role] || isSwitchedOff(config, "start_agent"))
    return byHand(`a ${role}`, isWorker ? "nobody has claimed it" : "its patch needs a review");
  // Anyone can open a pull request that names the issue, so it does not stop work that has begun.
  const isUnstarted = task.status === "accepted" && task.started_by === null;
  const person = isWorker && isUnstarted ? await findPersonsFix(project, task) : undefined;
  if (person) return person;
  const missing = await findSandboxLack(project, role);
  if (missing) {
    const why = `agent work is blocked, because there is no sandbox. ${missing} Or set \`sandbox: none\`, or do it by hand`;
    return byHand("an owner", why);
  }
  const redirected = checkoutWait(`the ${role} agent`, whyCommandElsewhereWaits(project, config.agents[role].run));
  if (redirected) return redirected;
  const ask: TaskWait = {
    kind: isWorker ? "start" : "review",
    on: "an owner",
    why: `the ${role} agent may not start unasked`,
    operation: "task start",
    input: { task_id },
  };
  const wait = await waitAtDoor(project, "start_agent", task.started_by === null ? { ask } : {});
  if (wait) return wait;
  const exceeded = await findExceededBudget(project, store.db, task, role);
  return exceeded ? byHand("the budget", exceeded) : findSandboxWait(project, role, task_id);
}

async function findPersonsFix(
  { config, store }: Project,
  { task_id, cluster_id }: Task,
): Promise<TaskWait | undefined> {
  if (!contributionScope(config)) return undefined;
  const pull = await findActivePull(store.db, cluster_id, earlierBy(store.now(), ACTIVE_DAYS * DAY_MS));
  if (!pull) return undefined;
  const why =
    pull.state === "merged"
      ? `pull request ${pullName(pull)} is merged and may be its fix, so no agent starts unasked`
      : `a person is fixing it in pull request ${pullName(pull)}, so no agent starts unasked until that is closed, or idle for ${ACTIVE_DAYS} days`;
  return { kind: "forge", on: "a contributor", why, operation: "task start", input: { task_id } };
}
