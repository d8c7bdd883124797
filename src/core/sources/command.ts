import { z } from "zod";
import { Text } from "../config-values.ts";
import { Duration } from "../duration.ts";
import { everySource } from "./common.ts";

export const CommandSource = z.strictObject({
  kind: z.literal("command"),
  name: Text,
  run: Text,
  timeout: Duration.default("10m"),
  ...everySource,
});
export type CommandSource = z.infer<typeof CommandSource>;
