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
  /** The requests for changes that hold on the forge, on whichever head they were made. */
  change_requests: Array<{ by: string; text: string }>;
  /** What was made of each review and failed check, by its id, so that none is looked into or passed on twice. */
  judged: Record<string, Judged>;
  /** The target's policy when its reviews were last read. */
  policy_digest: string | null;
  /** The title that Hearsay last chose for it. */
  title: string | null;
  /** What the top of its description says of where it stands. */
  note: string | null;
}

/** A review is by a `writer`, or by a writer who is the patch's `author`. `passed_on` means that the worker has it. */
export type Judged = "writer" | "author" | "ignored" | "passed_on";
