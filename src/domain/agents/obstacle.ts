import type { AgentRun, Task } from "../../core/records/task.ts";
import { pauseOn } from "../../store/pauses.ts";
import type { Project } from "../project.ts";
import { spentBudget } from "../tasks/budget.ts";
import type { Need } from "../tasks/step.ts";

export const AGENT_PREFIX = "agent:";

export function isAgent(actorId: string): boolean {
  return actorId.startsWith(AGENT_PREFIX);
}

/** Why no agent may start on the task now, if so. `byHand` is the command with which a person does the job instead. */
export async function agentObstacle(
  project: Project,
  task: Task,
  role: AgentRun["role"],
  byHand: string,
): Promise<Need> {
  const { config, store } = project;
  if (!config.agents[role] || config.autonomy.work === "off") {
    return {
      on: `a ${role}`,
      why: role === "worker" ? "nobody has claimed it" : "its patch needs a review",
      command: byHand,
    };
  }
  const { missing } = await project.sandbox();
  if (missing) {
    const why = `agent work is blocked, because there is no sandbox. ${missing} Or set \`sandbox: none\`, or do it by hand`;
    return { on: "an owner", why, command: byHand };
  }
  if (config.autonomy.work === "ask" && task.started_by === null) {
    return {
      on: "an owner",
      why: `the ${role} agent may not start unasked`,
      command: `hearsay task start ${task.task_id}`,
    };
  }
  const paused = await pauseOn(store.db, "agents");
  if (paused) return paused;
  const spent = await spentBudget(project, store.db, task, role);
  return spent ? { on: "the budget", why: spent, command: byHand } : undefined;
}
