import { z } from "zod";
import { Instant } from "./common.ts";
import { LessonFinding } from "./lesson.ts";

/** Something that went wrong after a change landed. */
export const Incident = z.object({
  incident_id: z.string(),
  summary: z.string(),
  link: z.string().nullable(),
  faulty: z.string().nullable(),
  fix: z.string().nullable(),
  files: z.array(z.string()),
  happened_at: Instant,
  reported_by: z.string(),
});
export type Incident = z.infer<typeof Incident>;

/** A finding, with the records of the runs that showed the mistake and its mending, where there are any. */
export const LinkedFinding = LessonFinding.extend({
  failing_run: z.string().nullable(),
  passing_run: z.string().nullable(),
});
export type LinkedFinding = z.infer<typeof LinkedFinding>;

export const LessonReview = z.object({
  review_id: z.string(),
  /** Null means that it read from the first commit. */
  from_commit: z.string().nullable(),
  to_commit: z.string().nullable(),
  /** Where the next review starts. A given range that would leave a gap does not move it. */
  reached: z.string().nullable(),
  commits: z.int(),
  /** In the project's time zone. */
  reviewed_on: z.iso.date(),
  reviewed_at: Instant,
  reviewed_by: z.string(),
});
export type LessonReview = z.infer<typeof LessonReview>;

/** A finding that repeats a lesson's mistake. Its date is the review's, even if the lesson's file is updated later. */
export const Sighting = z.object({ lesson_id: z.string(), finding_id: z.string(), seen_on: z.iso.date() });
export type Sighting = z.infer<typeof Sighting>;
