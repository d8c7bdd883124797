import type { z } from "zod";
import type { AgentConfig } from "../../core/config/agents.ts";
import type { Agent, AgentRequest, AgentResult } from "../../core/ports/agent.ts";
import { acpTurn } from "./acp/index.ts";
import { extractTrailingJson, ReviewAnswer, readAnswer, WorkerAnswer } from "./answers.ts";
import { claudeTurn } from "./claude/index.ts";
import { codexTurn } from "./codex/index.ts";
import { commandTurn } from "./command/index.ts";
import type { Role, Turn } from "./roles.ts";

export function runTurn(config: AgentConfig, role: Role, request: AgentRequest): Promise<Turn> {
  switch (config.kind) {
    case "command":
      return commandTurn(config, role, request);
    case "codex":
      return codexTurn(config, role, request);
    case "claude":
      return claudeTurn(config, role, request);
    case "acp":
      return acpTurn(config, role, request);
  }
}

/** The answer is validated here, even if the program did so too. */
export function createAgent(config: AgentConfig): Agent {
  const read = <Report>(schema: z.ZodType<Report>, turn: Turn): AgentResult<Report> =>
    turn.stop === "said" ? { usage: turn.usage, ...readAnswer(schema, extractTrailingJson(turn.message)) } : turn;
  return {
    work: async (request) => read(WorkerAnswer, await runTurn(config, "worker", request)),
    review: async (request) => read(ReviewAnswer, await runTurn(config, "reviewer", request)),
  };
}
