import { z } from "zod";
import { Visibility } from "../records/signal.ts";
import { Duration, milliseconds } from "../time/duration.ts";
import { AgentConfig, Prices } from "./agents.ts";
import { Address, Dollars, Text, VariableName } from "./values.ts";

export const PURPOSES = ["screen", "triage", "lessons"] as const;
export type Purpose = (typeof PURPOSES)[number];

const limits = {
  /** What a call is charged whose cost cannot be worked out. */
  call_usd: Dollars.default(0.05),
  timeout: Duration.default("4m"),
};

const api = {
  model: Text,
  base_url: Address.optional(),
  api_key_env: VariableName.optional(),
  /** The narrowest audience whose text it is shown. */
  clearance: Visibility.default("public"),
  prices: Prices.optional(),
  /** Reasoning counts too. Left out, it is 4,096, and 25,000 for a second try after reasoning used those up. */
  max_output_tokens: z.int().min(16).optional(),
  ...limits,
  // Node's fetch waits no longer than this for an answer to begin.
  timeout: limits.timeout.refine(
    (wait) => !Duration.safeParse(wait).success || milliseconds(wait) <= 300_000,
    "expected at most 5m",
  ),
};

const compatible = {
  ...api,
  base_url: Address,
  /** Off for servers that refuse a JSON Schema. */
  structured_output: z.boolean().default(true),
};

const isLoopback = (url: string): boolean =>
  URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

const [command, codex, claude] = AgentConfig.options;
const asModel = { provider: z.undefined().optional(), ...limits };
// Claude Code reports its cost, and stops at `call_usd`.
const claudeAsModel = claude.extend({ ...asModel, call_usd: Dollars.default(0.5) });

export const ModelConfig = z.discriminatedUnion(
  "provider",
  [
    z.strictObject({ provider: z.literal(["anthropic", "openai"]), ...api }),
    z.strictObject({ provider: z.literal("openai-compatible"), ...compatible }),
    z.strictObject({
      provider: z.literal("local"),
      ...compatible,
      base_url: Address.refine(isLoopback, "expected an address on this machine; any other is openai-compatible"),
      clearance: Visibility.default("private"),
      prices: Prices.default({ input: 0, output: 0 }),
    }),
    z.discriminatedUnion("kind", [command.extend(asModel), codex.extend(asModel), claudeAsModel], {
      error: "expected a provider and a model, or the kind command, codex or claude",
    }),
  ],
  { error: "expected a provider (anthropic, openai, openai-compatible or local) and a model, or an agent's kind" },
);
export type ModelConfig = z.infer<typeof ModelConfig>;
export type ProviderConfig = Extract<ModelConfig, { provider: string }>;
export type AgentModelConfig = Exclude<ModelConfig, ProviderConfig>;

export const ModelsConfig = z.strictObject({
  screen: ModelConfig.optional(),
  triage: ModelConfig.optional(),
  lessons: ModelConfig.optional(),
  daily_usd: Dollars.default(5),
  daily_calls: z.int().min(1).default(500),
  /** From this score in `similar`, `models.screen` is asked whether two problems are one. */
  join_score: z.number().positive().default(0.3),
  /** Names or patterns. Left out, whatever is configured is approved. */
  approved: z.array(Text).optional(),
});

/** As `approved` and the records spell it, such as `anthropic/claude-haiku-4-5`, `codex` or `command`. */
export function modelName(config: ModelConfig): string {
  const maker = config.provider === undefined ? config.kind : config.provider;
  return "model" in config && config.model ? `${maker}/${config.model}` : maker;
}
