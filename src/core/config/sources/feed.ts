import { z } from "zod";
import { Address, Text } from "../values.ts";
import { everySource } from "./common.ts";

export const FeedSource = z.strictObject({
  kind: z.literal("feed"),
  url: Address.refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), "expected no password in the address; use token_env"),
  /** The scope of its items. With a name, they keep their identity when the address changes. */
  name: Text.optional(),
  ...everySource,
});
export type FeedSource = z.infer<typeof FeedSource>;
