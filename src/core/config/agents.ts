import { z } from "zod";
import { Visibility } from "../records/signal.ts";
import { Address, Host, Text, VariableName } from "./values.ts";

const common = {
  /** Variables that it gets although they look like credentials. */
  env: z.array(VariableName).default([]),
  /** What it may reach from the sandbox, besides the endpoints that its kind implies. */
  hosts: z.array(Host).default([]),
};

/** These kinds send what they are shown to a third party. */
const hosted = { clearance: Visibility.default("public"), ...common };

const endpoint = {
  model: Text.optional(),
  base_url: Address.optional(),
  api_key_env: VariableName.optional(),
};

const Price = z.number().nonnegative("expected 0 or more");
/** Dollars for a million tokens, for programs that report no cost. */
export const Prices = z.strictObject({ input: Price, cached_input: Price.optional(), output: Price });
export type Prices = z.infer<typeof Prices>;

const FileInHome = z
  .string()
  .refine((path) => /^~\/./.test(path) && !path.split("/").includes(".."), "expected a path that starts with ~/");

export const AgentConfig = z.discriminatedUnion("kind", [
  // `clearance` is the narrowest audience whose reports an agent is shown. The operator's own program sees them all.
  z.strictObject({ kind: z.literal("command"), run: Text, clearance: Visibility.default("private"), ...common }),
  z.strictObject({
    kind: z.literal("codex"),
    run: Text.default("codex"),
    ...endpoint,
    prices: Prices.optional(),
    ...hosted,
  }),
  z.strictObject({ kind: z.literal("claude"), run: Text.default("claude"), ...endpoint, ...hosted }),
  z.strictObject({
    kind: z.literal("acp"),
    run: Text,
    /** The id to pass to `authenticate`. Left out, one is chosen if the agent asks. */
    auth_method: Text.optional(),
    login_files: z.array(FileInHome).default([]),
    prices: Prices.optional(),
    ...hosted,
  }),
]);
export type AgentConfig = z.infer<typeof AgentConfig>;
export type ConfigOf<Kind extends AgentConfig["kind"]> = Extract<AgentConfig, { kind: Kind }>;
