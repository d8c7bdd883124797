import type { z } from "zod";
import type { ConfigOf } from "../../../core/agent-config.ts";
import type { Agent, AgentRequest, AgentResult } from "../../../core/ports/agent.ts";
import { UNKNOWN_USAGE, Usage } from "../../../core/records/task.ts";
import { lastLines } from "../../../core/text.ts";
import { untrustedEnvironment } from "../../../system/environment.ts";
import { shell } from "../../../system/process.ts";
import { valuesOf } from "../access.ts";
import { ReviewAnswer, readAnswer, WorkerAnswer } from "../answers.ts";
import { ANY_PROGRAM, setbackOf } from "../setbacks.ts";

const StatedUsage = Usage.partial().refine((usage) => Object.values(usage).every((amount) => (amount ?? 0) >= 0));

/** Any program: it reads one JSON object on stdin, and answers in JSON on the last line of stdout. */
export function commandAgent(config: ConfigOf<"command">): Agent {
  async function ask<Report>(
    role: string,
    schema: z.ZodType<Report>,
    request: AgentRequest,
  ): Promise<AgentResult<Report>> {
    const { prompt, task, launch } = request;
    const run = await launch({
      argv: shell(config.run),
      env: untrustedEnvironment(config.env),
      input: `${JSON.stringify({ role, prompt, task })}\n`,
      hosts: config.hosts,
      secrets: valuesOf(config.env),
    });
    const answer = lastLines(run.stdout, 1);
    const stated = readAnswer(StatedUsage, answer);
    const usage = { ...UNKNOWN_USAGE, ...(stated.stop === "answered" && stated.report) };
    if (run.exitCode === 0) return { usage, ...readAnswer(schema, answer) };
    return { usage, ...setbackOf(run, ANY_PROGRAM) };
  }
  return {
    work: (request) => ask("worker", WorkerAnswer, request),
    review: (request) => ask("reviewer", ReviewAnswer, request),
  };
}
