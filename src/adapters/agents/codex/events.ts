import { z } from "zod";
import type { Prices } from "../../../core/config/agents.ts";
import type { ProcessResult } from "../../../core/ports/program.ts";
import { UNKNOWN_USAGE } from "../../../core/records/task.ts";
import { eventsIn } from "../json.ts";
import type { Turn } from "../roles.ts";
import { type Cures, setbackFrom, setbackOf } from "../setbacks.ts";
import { TokenCount, usageOf } from "../usage.ts";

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

export function readTurn(run: ProcessResult, cures: Cures, prices?: Prices): Turn {
  const events = eventsIn(run.stdout, Event);
  const end = events.at(-1);
  if (end?.type === "turn.failed") return { usage: UNKNOWN_USAGE, ...setbackFrom(end.error.message, cures) };
  if (end?.type !== "turn.completed") return { usage: UNKNOWN_USAGE, ...setbackOf(run, cures) };
  return {
    // A server that counts nothing shows up as zero tokens, which is not the same as free.
    usage: end.usage?.input ? usageOf(end.usage, prices) : UNKNOWN_USAGE,
    stop: "said",
    message: events.findLast((event) => event.type === "item.completed")?.item.text ?? "",
  };
}
