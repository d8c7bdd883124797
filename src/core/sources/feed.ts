import { z } from "zod";
import { Address, everySource } from "./common.ts";

export const FeedSource = z.strictObject({ kind: z.literal("feed"), url: Address, ...everySource });
export type FeedSource = z.infer<typeof FeedSource>;
