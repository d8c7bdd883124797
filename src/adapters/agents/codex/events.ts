import { z } from "zod";
import type { Prices } from "../../../core/config/agents.ts";
import type { ProcessResult } from "../../../core/ports/program.ts";
import { UNKNOWN_USAGE } from "../../../core/records/task.ts";
import { classifyError, classifyExit, type ProgramHints } from "../failures.ts";
import { parseEvents } from "../json.ts";
import type { Turn } from "../roles.ts";
import { priceTokens, TokenCount } from "../usage.ts";

const Tokens = z
  .object({ input_tokens: TokenCount, cached_input_tokens: TokenCount.default(0), output_tokens: TokenCount })
  .transform((used) => ({ input: used.input_tokens, cached: used.cached_input_tokens, output: used.output_tokens }));

const Event = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("item.completed"),
    item: z.object({ type: z.literal("agent_message"), text: z.string() }),
  }),
  z.object({ type: z.literal("turn.completed"), usage: Tokens.optional().catch(undefined) }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export function readTurn(run: ProcessResult, hints: ProgramHints, prices?: Prices): Turn {
  const events = parseEvents(run.stdout, Event);
  const end = events.at(-1);
  if (end?.type === "turn.failed") return { usage: UNKNOWN_USAGE, ...classifyError(end.error.message, hints) };
  if (end?.type !== "turn.completed") return { usage: UNKNOWN_USAGE, ...classifyExit(run, hints) };
  return {
    // A server that counts nothing shows up as zero tokens, which is not the same as free.
    usage: end.usage?.input ? priceTokens(end.usage, prices) : UNKNOWN_USAGE,
    stop: "said",
    message: events.findLast((event) => event.type === "item.completed")?.item.text ?? "",
  };
}
