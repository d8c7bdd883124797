import { z } from "zod";
import { Text } from "../config-values.ts";
import { everySource } from "./common.ts";

export const CommandSource = z.strictObject({ kind: z.literal("command"), name: Text, run: Text, ...everySource });
export type CommandSource = z.infer<typeof CommandSource>;
