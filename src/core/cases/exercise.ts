import { z } from "zod";
import { Text } from "../config-values.ts";
import { Duration } from "../duration.ts";
import { Pattern } from "./values.ts";

/** How a case is set off. */
export const Trigger = z.strictObject({ run: Text, handle: Pattern.optional(), timeout: Duration.optional() });
export type Trigger = z.infer<typeof Trigger>;

/** The keys of a case that say what it needs around it. */
export const surroundings = {};
