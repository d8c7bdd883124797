import { z } from "zod";

/**
 * `waiting` for a person, then `approved`. `sending` is stored before the write begins, and becomes `sent`, `failed`
 * (certainly not sent) or `held` (nobody knows, so a person decides). `cancelled` will never be sent.
 */
export const OutboxStatus = z.enum(["waiting", "approved", "sending", "sent", "failed", "held", "cancelled"]);
export type OutboxStatus = z.infer<typeof OutboxStatus>;

/** The statuses of an item that has certainly not gone out, and still may. */
export const UNSENT: readonly OutboxStatus[] = ["waiting", "approved", "failed"];

/** Something that a message tells its reader, or takes for granted. It is checked again just before the message is sent. */
export type Fact =
  /** The report that it answers belongs to this problem. */
  | { fact: "in_problem"; cluster_id: string }
  /** The report belongs to this problem, which still waits for evidence. */
  | { fact: "needs_evidence"; cluster_id: string }
  /** The report matches the problem that this task fixed, and comes from a version before the fix. */
  | { fact: "older_version"; task_id: string }
  | ReleasedFact;

/** The task's fix is in this release, and has not been taken back. `commit` is null if the tag was never tested. */
export interface ReleasedFact {
  fact: "released";
  task_id: string;
  tag: string;
  commit: string | null;
}

/** The kinds that are posted in a reporter's thread, under `autonomy.reply`. A `link` says which issue tracks the report. */
export const MESSAGES = ["reply", "question", "link"] as const;
/** The messages that a reporter may answer, and that hold only while the problem stays in its state. */
export const ADDRESSED = ["reply", "question"] as const;

/** The other kinds are written under `autonomy.tracker`: the `status` of an issue, and a new `issue`. */
export function isMessage({ kind }: Pick<OutboxItem, "kind">): boolean {
  return MESSAGES.some((message) => message === kind);
}

/** One write to the outside world. A `reply` exists once per task and thread. */
export interface OutboxItem {
  outbox_id: string;
  kind: (typeof MESSAGES)[number] | "status" | "issue";
  /** Unique, so that the same intent is stored once. It is also the marker by which a retry finds the post. */
  idempotency_key: string;
  status: OutboxStatus;
  cluster_id: string;
  task_id: string | null;
  /** The message being answered. */
  signal_id: string;
  body: string;
  /** What it does besides posting `body`, such as "close the issue as completed". It is only for reading. */
  effects?: string[];
  asserts: Fact[];
  approved_by: string | null;
  tries: number;
  /** When a failed item is tried again by itself; null once only a person can. */
  retry_at: string | null;
  error: string | null;
  /** Where it was posted, or who says that it was. */
  receipt: string | null;
  created_at: string;
  sent_at: string | null;
  /** Set if it was cancelled because one of its facts no longer held. It is drafted anew if they hold again. */
  withdrawn_at: string | null;
}

export type OutboxIntent = Pick<
  OutboxItem,
  "kind" | "idempotency_key" | "task_id" | "signal_id" | "body" | "effects" | "asserts" | "approved_by"
>;

export function isSettled({ status }: Pick<OutboxItem, "status">): boolean {
  return status === "sent" || status === "cancelled";
}

/** The start of the receipt of an item that a person marked as sent. */
export const MARKED_BY_HAND = "marked as sent by";

export function isMarkedByHand({ receipt }: Pick<OutboxItem, "receipt">): boolean {
  return receipt?.startsWith(MARKED_BY_HAND) ?? false;
}
