import { z } from "zod";

/** A rule learnt from a mistake, with the check that would have caught it. */
export const Lesson = z.object({
  lesson_id: z.string(),
  rule: z.string(),
  scope: z.array(z.string()),
  reason: z.string(),
  evidence: z.array(
    z.object({ issue: z.string(), failing_run: z.string(), fix: z.string(), passing_run: z.string() }).partial(),
  ),
  done_right: z.string().nullable(),
  /** Distinct review dates, in the project's time zone. */
  seen_on: z.array(z.iso.date()),
  last_seen: z.iso.date().nullable(),
  status: z.enum(["candidate", "standard", "retired"]).default("candidate"),
  owner: z.string(),
  verification: z.string().nullable(),
});
export type Lesson = z.infer<typeof Lesson>;
