import { z } from "zod";
import { Text } from "../config-values.ts";
import { Address, everySource } from "./common.ts";

export const SlackSource = z.strictObject({
  kind: z.literal("slack"),
  channels: z.array(Text).min(1),
  api_url: Address.optional(),
  ...everySource,
});
export type SlackSource = z.infer<typeof SlackSource>;
