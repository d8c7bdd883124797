import { z } from "zod";
import type { Agent, AgentRequest, AgentResult } from "../../core/ports/agent.ts";
import { ReviewReport, type Usage, WorkerReport } from "../../core/records/task.ts";
import { extractTrailingJson, ReviewAnswer, readAnswer, WorkerAnswer } from "./answers.ts";
import type { AgentFailure } from "./failures.ts";

/** An adviser has no tools. It answers one question, whose schema is in the request's `task`. */
export type Role = "worker" | "reviewer" | "adviser";

/** How a model's turn ended: with its last message, or without one. */
export type Turn = { usage: Usage } & ({ stop: "said"; message: string } | AgentFailure);

export type RunTurn = (role: Role, request: AgentRequest) => Promise<Turn>;

/** Makes an agent from a function that runs one turn. The answer is validated here, even if the program did so too. */
export function agentFromTurns(takeTurn: RunTurn): Agent {
  const read = <Report>(schema: z.ZodType<Report>, turn: Turn): AgentResult<Report> =>
    turn.stop === "said" ? { usage: turn.usage, ...readAnswer(schema, extractTrailingJson(turn.message)) } : turn;
  return {
    work: async (request) => read(WorkerAnswer, await takeTurn("worker", request)),
    review: async (request) => read(ReviewAnswer, await takeTurn("reviewer", request)),
  };
}

/** The answer's JSON Schema. Strict model APIs allow no optional key, only null. */
export function answerSchema(role: Role, { task }: AgentRequest): string {
  if (role === "adviser") return JSON.stringify(task.schema);
  const finding = z.object({ message: z.string(), file: z.string().nullable(), line: z.int().nullable() });
  const report = role === "worker" ? WorkerReport : ReviewReport.extend({ findings: z.array(finding) });
  return JSON.stringify({ ...z.toJSONSchema(report), $schema: undefined });
}
