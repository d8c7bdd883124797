import { z } from "zod";
import { Address, Text, VariableName } from "../values.ts";
import { everySource, RemoteId } from "./common.ts";

const Snowflake = RemoteId.pipe(z.string().regex(/^\d{1,20}$/, "expected an id, as Discord's Copy ID gives it"));

export const DiscordSource = z.strictObject({
  kind: z.literal("discord"),
  guild: Snowflake,
  /** When empty, every channel that the bot can see. */
  channels: z.array(Snowflake).default([]),
  /** Forum tags that mark a post as closed. */
  closed_tags: z.array(Text).default([]),
  api_url: Address.optional(),
  ...everySource,
  token_env: VariableName.default("DISCORD_TOKEN"),
});
export type DiscordSource = z.infer<typeof DiscordSource>;
