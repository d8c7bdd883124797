import { z } from "zod";
import { milliseconds } from "./milliseconds.ts";

export { milliseconds };

const WHOLE = /^(\d+(\.\d+)? ?(ms|s|m|h|d) ?)+$/;
const EXPECTED = "expected a duration with a unit, such as 500ms, 10s, 30m or 1h30m";
// Node's timers fire at once when given more than 2^31 ms.
const LONGEST_MS = 24 * 86_400_000;

/** A length of time as people write it. It stays text, so that records and messages show what was written. */
export const Duration = z
  .string({ error: (issue) => (issue.input === undefined ? undefined : EXPECTED) })
  .regex(WHOLE, { error: EXPECTED, abort: true })
  .refine((text) => milliseconds(text) > 0 && milliseconds(text) <= LONGEST_MS, "expected more than 0 and at most 24d");
export type Duration = string;
