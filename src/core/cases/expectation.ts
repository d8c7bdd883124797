import { z } from "zod";
import { Text } from "../config-values.ts";

/** One write target, how it is observed, and what must hold there. */
export const Expectation = z.strictObject({
  target: Text,
  probe: z.strictObject({ run: Text }),
  assert: z.strictObject({ equals: z.string() }),
});
export type Expectation = z.infer<typeof Expectation>;
