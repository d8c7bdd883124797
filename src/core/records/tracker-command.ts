import type { IssueKey } from "./tracked-issue.ts";

/** A comment that starts with `/hearsay`, as it was first read from the forge. */
export interface TrackerCommand extends IssueKey {
  comment_id: string;
  written_on: "issue" | "pull";
  url: string;
  /** By the forge's clock. */
  written_at: string;
  /** These two are blanked once it has run. `text` is what follows `/hearsay`, with secrets removed. */
  author: string;
  text: string;
  /**
   * One that `ran` is still owed its reaction or answer, and one that is `locked` could not be given it. A stranger's
   * goes straight to `done`.
   */
  stage: "waiting" | "ran" | "locked" | "done";
  /** How often it was started. */
  tries: number;
  /** The comment that answers it. Null where a reaction does. */
  answer: string | null;
}

export type CommandKey = Pick<TrackerCommand, "source" | "source_scope" | "comment_id">;
