import { z } from "zod";
import type { Prices } from "../../core/config/agents.ts";
import type { Usage } from "../../core/records/task.ts";

export const TokenCount = z.int().nonnegative();

export interface Tokens {
  /** All of them, the cached ones included. */
  input: number;
  cached: number;
  output: number;
}

export function priceTokens({ input, cached, output }: Tokens, prices?: Prices): Usage {
  const millionths =
    prices && (input - cached) * prices.input + cached * (prices.cached_input ?? prices.input) + output * prices.output;
  return { input_tokens: input, output_tokens: output, cost_usd: millionths === undefined ? null : millionths / 1e6 };
}
