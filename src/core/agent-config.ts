import { z } from "zod";
import { Host, Text, VariableName } from "./config-values.ts";
import { Visibility } from "./records/signal.ts";

const common = {
  /** Variables that it gets although they look like credentials. */
  env: z.array(VariableName).default([]),
  /** What it may reach from the sandbox, besides the endpoints that its kind implies. */
  hosts: z.array(Host).default([]),
};

export const AgentConfig = z.discriminatedUnion("kind", [
  // `clearance` is the narrowest audience whose reports an agent is shown. The operator's own program sees them all.
  z.strictObject({ kind: z.literal("command"), run: Text, clearance: Visibility.default("private"), ...common }),
]);
export type AgentConfig = z.infer<typeof AgentConfig>;
