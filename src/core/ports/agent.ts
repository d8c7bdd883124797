import type { ReviewReport, WorkerReport } from "../records/task.ts";

export interface AgentRequest {
  prompt: string;
  /** The same facts as the prompt, as data, for agents that are programs. */
  task: Record<string, unknown>;
  workspace: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** An agent that crashes, runs out of time or answers nonsense is an ordinary result, not an error. */
export type AgentResult<Report> = { log: string; costUsd: number | null } & (
  | { stop: "answered"; report: Report }
  | { stop: "failed"; reason: string }
);

/** A coding agent. Hearsay takes the patch from the workspace, and believes nothing that the agent says of it. */
export interface Agent {
  work(request: AgentRequest): Promise<AgentResult<WorkerReport>>;
  review(request: AgentRequest): Promise<AgentResult<ReviewReport>>;
}
