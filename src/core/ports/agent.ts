import type { ReviewReport, Usage, WorkerReport } from "../records/task.ts";
import type { ProcessResult, Program } from "./program.ts";

export interface AgentProgram extends Program {
  /** The model's endpoints, as `host` (port 443) or `host:port`. In a sandbox it reaches nothing else. */
  hosts: readonly string[];
  /** Keys and logins that it was given. They are removed from its log, and no patch may hold them. */
  secrets: readonly string[];
}

export interface AgentRequest {
  prompt: string;
  /** The same facts as the prompt, as data, for agents that are programs. */
  task: Record<string, unknown>;
  /** Where the program starts. A reviewer's is read-only in a sandbox. */
  workspace: string;
  /** An empty folder outside the workspace that the program can write to, for its settings, login and answer. */
  scratch: string;
  /** What this run may cost. */
  budgetUsd: number;
  /** Whether `launch` confines. A program's own sandbox cannot start inside Hearsay's. */
  confined: boolean;
  /** Names secrets that came to light only during the run, such as a refreshed token. */
  conceal(secrets: readonly string[]): void;
  /** Starts the agent's program in the workspace, confined and under the deadline. It is the only way to start one. */
  launch(program: AgentProgram): Promise<ProcessResult>;
}

/** An agent that crashes, runs out of time or answers nonsense is an ordinary result, not an error. */
export type AgentResult<Report> = { usage: Usage } & (
  | { stop: "answered"; report: Report }
  | { stop: "failed"; reason: string }
  /** The account's quota is spent. That is not the agent's failure, so it uses no attempt. */
  | { stop: "quota"; reason: string; resumeAt?: string }
  /** The program is missing or its login is refused. It uses no attempt either, and `hint` names the cure. */
  | { stop: "unavailable"; reason: string; hint: string }
);

/** A coding agent. Hearsay takes the patch from the workspace, and believes nothing that the agent says of it. */
export interface Agent {
  work(request: AgentRequest): Promise<AgentResult<WorkerReport>>;
  review(request: AgentRequest): Promise<AgentResult<ReviewReport>>;
}
