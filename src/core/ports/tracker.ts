import type { ForgeKind } from "../config/sources/index.ts";

/** What the forge lets an account do in the repository. */
export type Access = "admin" | "write" | "none";

/** An issue as the forge shows it now. */
export interface TrackerIssue {
  number: number;
  url: string;
  state: "open" | "closed";
  /** Who closed it and when, and why where the forge records that. Gitea records no reason. */
  closed?: { by: string | undefined; at: string | undefined; as: IssueCloseReason | undefined };
  isLocked: boolean;
  labels: string[];
}

export type IssueCloseReason = "completed" | "not_planned" | "duplicate";

/** A comment on an issue or on a pull request, with its text as it was typed. */
export interface TrackerComment {
  /** It grows with each new comment in the repository. */
  id: number;
  number: number;
  isOnPull: boolean;
  url: string;
  /** Undefined for a deleted account, a bot, and a comment that was migrated from another site. */
  author: string | undefined;
  body: string;
  created_at: string;
  /** Both forges give times to the second, so an edit within the second of writing does not show. */
  isEdited: boolean;
  /** Hearsay wrote it: it is from Hearsay's account, and has a marker. */
  isOwn: boolean;
}

export interface NewLabel {
  name: string;
  /** Six hex digits. */
  color: string;
  description: string;
}

/**
 * The issues of one repository on a forge. Nothing is contacted until a method is called.
 *
 * A write to an issue that is deleted or transferred throws `issue_gone`, and one that a lock or an archive forbids
 * throws `issue_locked`. A rate limit throws a `Pause`.
 */
export interface Tracker {
  source: ForgeKind;
  /** The `source_scope` of its issues. */
  scope: string;
  accessOf(login: string): Promise<Access>;
  /** Everyone who may write is among these logins. Undefined if the forge will not list them. */
  listPossibleWriters(): Promise<string[] | undefined>;
  /** The forge's clock, and the id of the repository's latest comment, or 0. */
  readPresent(): Promise<{ forge_time: string; last_comment_id: number }>;
  /** Undefined if it is deleted or transferred. */
  readIssue(number: number): Promise<TrackerIssue | undefined>;
  /** The repository's comments that were written or edited at `since` or later, by rising id. */
  listComments(since: string): Promise<TrackerComment[]>;
  /** Asks the comment's history, which shows even an edit within the second of writing. False if it cannot be read. */
  wasEdited(number: number, commentId: number): Promise<boolean>;
  /** Whether Hearsay's account has given the comment a thumbs-up. */
  hasReacted(commentId: number): Promise<boolean>;
  /** The link of the issue that this one was closed as a duplicate of, where the forge records that. */
  readOriginalUrl(number: number): Promise<string | undefined>;
  /** Hearsay's comment that has this key in its marker. */
  findComment(number: number, key: string): Promise<TrackerComment | undefined>;
  /** Hearsay's issue that has this key in its marker. None is older than `since`. */
  findIssue(key: string, since: string): Promise<TrackerIssue | undefined>;

  /** The marker is added to `body`, which is posted as it is: the caller defuses any outside text in it. */
  addComment(number: number, key: string, body: string): Promise<TrackerComment>;
  /** Undefined if the comment was deleted. */
  editComment(id: number, key: string, body: string): Promise<TrackerComment | undefined>;
  openIssue(key: string, text: { title: string; body: string }): Promise<TrackerIssue>;

  // Each of these changes nothing when it is repeated.
  editIssue(number: number, key: string, text: { title: string; body: string }): Promise<void>;
  /** A label that the repository lacks is created. */
  addLabels(number: number, labels: NewLabel[]): Promise<void>;
  removeLabel(number: number, name: string): Promise<void>;
  closeIssue(number: number, as: IssueCloseReason): Promise<void>;
  reopenIssue(number: number): Promise<void>;
  /** Gives the comment a thumbs-up. */
  react(commentId: number): Promise<void>;
}
