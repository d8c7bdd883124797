import { z } from "zod";
import { Address, everySource, RemoteId } from "./common.ts";

export const DiscordSource = z.strictObject({
  kind: z.literal("discord"),
  guild: RemoteId,
  channels: z.array(RemoteId).default([]),
  api_url: Address.optional(),
  ...everySource,
});
export type DiscordSource = z.infer<typeof DiscordSource>;
