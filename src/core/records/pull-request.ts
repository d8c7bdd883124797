import type { Pull } from "../ports/forge.ts";

/** A task's one pull request: what Hearsay has done on the forge, and what it last saw there. */
export interface PullRequest {
  task_id: string;
  /** The head to publish. It is stored before the push, so after a crash it is not mistaken for someone else's. */
  offered: string;
  /** The last of our heads that was seen on the branch. */
  pushed: string | null;
  /** The head whose evidence the description holds. */
  published: string | null;
  number: number | null;
  url: string | null;
  /** `open` from the first push on, even before it has a number. */
  state: Pull["state"];
  /** The branch's head, if someone other than Hearsay pushed it. */
  foreign_head: string | null;
  /** Why it cannot be merged yet, such as a failed check. */
  objection: string | null;
  /** The checks that the forge requires, and accepts although they were skipped. */
  skipped_checks: string[];
  /** The head that the forge has agreed to merge, and has not merged yet. */
  queued: string | null;
}
