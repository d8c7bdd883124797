import { z } from "zod";
import { Instant } from "./common.ts";

/**
 * `waiting` for a person, then `approved`. `sending` is stored before the write begins, and becomes `sent`, `failed`
 * (certainly not sent) or `held` (nobody knows, so a person decides). `cancelled` will never be sent.
 */
export const OutboxStatus = z.enum(["waiting", "approved", "sending", "sent", "failed", "held", "cancelled"]);
export type OutboxStatus = z.infer<typeof OutboxStatus>;

/** One write to the outside world. A `reply` exists once per task and thread. */
export const OutboxItem = z.object({
  outbox_id: z.string(),
  kind: z.enum(["reply", "question"]),
  /** Unique, so that the same intent is stored once. It is also the marker by which a retry finds the post. */
  idempotency_key: z.string(),
  status: OutboxStatus,
  cluster_id: z.string(),
  task_id: z.string().nullable(),
  /** The message being answered. */
  signal_id: z.string(),
  body: z.string(),
  approved_by: z.string().nullable(),
  tries: z.int(),
  /** When a failed item is tried again by itself; null once only a person can. */
  retry_at: Instant.nullable(),
  error: z.string().nullable(),
  /** Where it was posted, or who says that it was. */
  receipt: z.string().nullable(),
  created_at: Instant,
  sent_at: Instant.nullable(),
});
export type OutboxItem = z.infer<typeof OutboxItem>;

export type OutboxIntent = Pick<
  OutboxItem,
  "kind" | "idempotency_key" | "task_id" | "signal_id" | "body" | "approved_by"
>;

export function isSettled({ status }: Pick<OutboxItem, "status">): boolean {
  return status === "sent" || status === "cancelled";
}

/** The start of the receipt of an item that a person marked as sent. */
export const MARKED_BY_HAND = "marked as sent by";

export function isMarkedByHand({ receipt }: Pick<OutboxItem, "receipt">): boolean {
  return receipt?.startsWith(MARKED_BY_HAND) ?? false;
}
