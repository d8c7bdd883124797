import { z } from "zod";
import { Address, VariableName } from "../values.ts";
import { everySource } from "./common.ts";

const ChannelId = z
  .string()
  .regex(/^[CG][A-Z0-9]+$/, "expected a channel's id, such as C0123ABCD, which Slack shows in the channel's details");

export const SlackSource = z.strictObject({
  kind: z.literal("slack"),
  channels: z.array(ChannelId).min(1),
  api_url: Address.optional(),
  ...everySource,
  token_env: VariableName.default("SLACK_BOT_TOKEN"),
});
export type SlackSource = z.infer<typeof SlackSource>;
