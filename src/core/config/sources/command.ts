import { z } from "zod";
import { Duration } from "../../time/duration.ts";
import { Text } from "../values.ts";
import { everySource } from "./common.ts";

export const CommandSource = z.strictObject({
  kind: z.literal("command"),
  name: Text,
  run: Text,
  timeout: Duration.default("10m"),
  ...everySource,
});
export type CommandSource = z.infer<typeof CommandSource>;
