import type { LessonFinding } from "./lesson.ts";

/** Something that went wrong after a change landed. */
export interface Incident {
  incident_id: string;
  summary: string;
  link: string | null;
  faulty: string | null;
  fix: string | null;
  files: string[];
  happened_at: string;
  reported_by: string;
}

/** A finding, with the records of the runs that showed the mistake and its mending, where there are any. */
export interface LinkedFinding extends LessonFinding {
  failing_run: string | null;
  passing_run: string | null;
}

export interface LessonReview {
  review_id: string;
  /** Null means that it read from the first commit. */
  from_commit: string | null;
  to_commit: string | null;
  /** Where the next review starts. A given range that would leave a gap does not move it. */
  reached: string | null;
  commits: number;
  /** In the project's time zone. */
  reviewed_on: string;
  reviewed_at: string;
  reviewed_by: string;
}

/** A finding that repeats a lesson's mistake. Its date is the review's, even if the lesson's file is updated later. */
export interface Sighting {
  lesson_id: string;
  finding_id: string;
  seen_on: string;
}
