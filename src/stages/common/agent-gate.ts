import type { Task } from "../../core/records/task.ts";
import type { Project } from "../project.ts";
import type { Need } from "./task-step.ts";

export const AGENT_PREFIX = "agent:";

export function isAgent(actorId: string): boolean {
  return actorId.startsWith(AGENT_PREFIX);
}

/** Why no agent may start on the task now, if so. `byHand` is the command with which a person does the job instead. */
export function agentObstacle({ config }: Project, task: Task, role: "worker" | "reviewer", byHand: string): Need {
  if (!config.agents[role] || config.autonomy.work === "off") {
    return {
      on: `a ${role}`,
      why: role === "worker" ? "nobody has claimed it" : "its patch needs a review",
      command: byHand,
    };
  }
  if (config.sandbox !== "none") {
    const why = "agent work is blocked: there is no sandbox. Set `sandbox: none` in hearsay.yaml, or do it by hand";
    return { on: "an owner", why, command: byHand };
  }
  if (config.autonomy.work === "ask" && task.started_by === null) {
    return {
      on: "an owner",
      why: `the ${role} agent may not start unasked`,
      command: `hearsay task start ${task.task_id}`,
    };
  }
  return undefined;
}
