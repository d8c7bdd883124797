import type { Pull } from "../ports/forge.ts";

/** A task's one pull request: what Hearsay has done on the forge, and what it last saw there. */
export interface PullRequest {
  task_id: string;
  /** The head that is cleared for publishing. It is stored before the push, so a crash cannot make it a stranger's. */
  offered: string;
  /** The last of our heads that was seen on the branch. */
  pushed: string | null;
  /** The head whose evidence the description holds. */
  published: string | null;
  number: number | null;
  url: string | null;
  /** `open` from the first push on, even before it has a number. */
  state: Pull["state"];
  /** The branch's head, while someone else has put it there. */
  foreign_head: string | null;
  /** What stands against merging it. */
  objection: string | null;
  /** The head that the forge has agreed to merge, and has not merged yet. */
  queued: string | null;
}
