import { z } from "zod";
import type { ProcessResult } from "../../../core/ports/program.ts";
import { UNKNOWN_USAGE, type Usage } from "../../../core/records/task.ts";
import { classifyError, classifyExit, type ProgramHints } from "../failures.ts";
import { parseEvents } from "../json.ts";
import type { Turn } from "../roles.ts";
import { TokenCount } from "../usage.ts";

const ModelUsage = z.object({
  inputTokens: TokenCount,
  outputTokens: TokenCount,
  cacheReadInputTokens: TokenCount.default(0),
  cacheCreationInputTokens: TokenCount.default(0),
});

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().nonnegative().nullable().catch(null),
  modelUsage: z.record(z.string(), ModelUsage).catch({}),
});

const Limit = z.object({
  type: z.literal("rate_limit_event"),
  rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().min(0).max(1e11).optional() }),
});

export function readTurn(run: ProcessResult, hints: ProgramHints): Turn {
  const events = parseEvents(run.stdout, z.discriminatedUnion("type", [Result, Limit]));
  const end = events.findLast((event) => event.type === "result");
  if (!end) return { usage: UNKNOWN_USAGE, ...classifyExit(run, hints) };
  const usage = readUsage(end);
  if (!end.is_error && end.subtype === "success")
    return {
      usage,
      stop: "said",
      message: end.structured_output ? JSON.stringify(end.structured_output) : (end.result ?? ""),
    };

  const error = end.result || end.errors.join(" ") || end.subtype;
  if (end.subtype.startsWith("error_max_")) return { usage, stop: "failed", reason: `${hints.name} stopped: ${error}` };
  const failure = classifyError(error, hints);
  const limit = events.findLast((event) => event.type === "rate_limit_event")?.rate_limit_info;
  if (limit?.status !== "rejected" || !limit.resetsAt) return { usage, ...failure };
  return { usage, stop: "quota", reason: failure.reason, resumeAt: new Date(limit.resetsAt * 1000).toISOString() };
}

function readUsage({ total_cost_usd, modelUsage }: z.infer<typeof Result>): Usage {
  const models = Object.values(modelUsage);
  if (models.length === 0) return { ...UNKNOWN_USAGE, cost_usd: total_cost_usd };
  return {
    cost_usd: total_cost_usd,
    input_tokens: models.reduce(
      (sum, used) => sum + used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
      0,
    ),
    output_tokens: models.reduce((sum, used) => sum + used.outputTokens, 0),
  };
}
