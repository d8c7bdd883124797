import type { ConfigOf } from "../../../core/config/agents.ts";
import type { AgentRequest } from "../../../core/ports/agent.ts";
import { UNKNOWN_USAGE, Usage } from "../../../core/records/task.ts";
import { lastLines } from "../../../core/text.ts";
import { untrustedEnvironment } from "../../../system/environment.ts";
import { shell } from "../../../system/process.ts";
import { readAnswer } from "../answers.ts";
import { readVariables } from "../credentials.ts";
import { ANY_PROGRAM, classifyExit } from "../failures.ts";
import type { Turn } from "../roles.ts";

const StatedUsage = Usage.partial().refine((usage) => Object.values(usage).every((amount) => (amount ?? 0) >= 0));

/** Any program: it reads one JSON object on stdin, and answers in JSON on the last line of stdout. */
export async function commandTurn(
  config: ConfigOf<"command">,
  role: string,
  { prompt, task, launch }: AgentRequest,
): Promise<Turn> {
  const run = await launch({
    argv: shell(config.run),
    env: untrustedEnvironment(config.env),
    input: `${JSON.stringify({ role, prompt, task })}\n`,
    hosts: config.hosts,
    secrets: readVariables(config.env),
  });
  const message = lastLines(run.stdout, 1);
  const stated = readAnswer(StatedUsage, message);
  const usage = { ...UNKNOWN_USAGE, ...(stated.stop === "answered" && stated.report) };
  return run.exitCode === 0 ? { usage, stop: "said", message } : { usage, ...classifyExit(run, ANY_PROGRAM) };
}
