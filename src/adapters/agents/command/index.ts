import type { z } from "zod";
import type { AgentConfig } from "../../../core/config.ts";
import type { Agent, AgentRequest, AgentResult } from "../../../core/ports/agent.ts";
import { lastLines } from "../../../core/text.ts";
import { untrustedEnvironment } from "../../../system/environment.ts";
import { describeEnding, runProcess, shell } from "../../../system/process.ts";
import { redact } from "../../../system/redaction/index.ts";
import { ReviewAnswer, readAnswer, WorkerAnswer } from "../answers.ts";

/** Any program: it reads one JSON object on stdin, and answers in JSON on the last line of stdout. */
export function commandAgent(config: Extract<AgentConfig, { kind: "command" }>): Agent {
  async function ask<Report>(
    role: string,
    schema: z.ZodType<Report>,
    request: AgentRequest,
  ): Promise<AgentResult<Report>> {
    const { prompt, task, workspace, timeoutMs, signal } = request;
    const run = await runProcess({
      argv: shell(config.run),
      cwd: workspace,
      env: untrustedEnvironment(config.env),
      input: `${JSON.stringify({ role, prompt, task })}\n`,
      timeoutMs,
      signal,
    });
    const usage = { log: await redact(run.log), costUsd: null };
    if (run.exitCode === 0) return { ...usage, ...readAnswer(schema, lastLines(run.stdout, 1)) };
    return {
      ...usage,
      stop: "failed",
      reason: `The agent ${describeEnding(run)}.\n${lastLines(usage.log, 10)}`.trim(),
    };
  }
  return {
    work: (request) => ask("worker", WorkerAnswer, request),
    review: (request) => ask("reviewer", ReviewAnswer, request),
  };
}
