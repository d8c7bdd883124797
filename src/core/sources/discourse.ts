import { z } from "zod";
import { Address, everySource } from "./common.ts";

export const DiscourseSource = z.strictObject({ kind: z.literal("discourse"), url: Address, ...everySource });
export type DiscourseSource = z.infer<typeof DiscourseSource>;
