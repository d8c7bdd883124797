import { z } from "zod";
import type { ProcessResult } from "../../../core/ports/program.ts";
import { UNKNOWN_USAGE, type Usage } from "../../../core/records/task.ts";
import { eventsIn } from "../json.ts";
import type { Turn } from "../roles.ts";
import { type Cures, setbackFrom, setbackOf } from "../setbacks.ts";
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

export function readTurn(run: ProcessResult, cures: Cures): Turn {
  const events = eventsIn(run.stdout, z.discriminatedUnion("type", [Result, Limit]));
  const end = events.findLast((event) => event.type === "result");
  if (!end) return { usage: UNKNOWN_USAGE, ...setbackOf(run, cures) };
  const usage = usageIn(end);
  if (!end.is_error && end.subtype === "success")
    return {
      usage,
      stop: "said",
      message: end.structured_output ? JSON.stringify(end.structured_output) : (end.result ?? ""),
    };

  const error = end.result || end.errors.join(" ") || end.subtype;
  if (end.subtype.startsWith("error_max_")) return { usage, stop: "failed", reason: `${cures.name} stopped: ${error}` };
  const setback = setbackFrom(error, cures);
  const limit = events.findLast((event) => event.type === "rate_limit_event")?.rate_limit_info;
  if (limit?.status !== "rejected" || !limit.resetsAt) return { usage, ...setback };
  return { usage, stop: "quota", reason: setback.reason, resumeAt: new Date(limit.resetsAt * 1000).toISOString() };
}

function usageIn({ total_cost_usd, modelUsage }: z.infer<typeof Result>): Usage {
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
