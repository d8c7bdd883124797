import type { OutboxItem } from "../records/outbox.ts";
import type { Signal } from "../records/signal.ts";
import type { Wait } from "../records/wait.ts";

/** GitHub gives up on a request after this long, so a post that has not shown by then is taken to be lost. */
export const IN_FLIGHT_MS = 10_000;

/** `not_sent` is a promise that nothing was posted. With any doubt, the outcome is `unknown`. */
export type Delivery =
  /** `post_id` is the `source_id` that the post would have as a signal. */
  | { outcome: "sent"; receipt: string | null; post_id?: string }
  | { outcome: "not_sent"; reason: string }
  | { outcome: "unknown"; reason: string };

/** A way to answer people where they wrote. */
export interface ReplyChannel {
  /** Set while it cannot send. The item then waits, and uses no try. */
  wait?: Wait | undefined;
  send(item: OutboxItem, to: Signal, signal: AbortSignal): Promise<Delivery>;
  /** Looks for the item's marker, to learn what became of a send that was cut short. Not every channel can. */
  find?(item: OutboxItem, to: Signal, signal: AbortSignal): Promise<Delivery>;
}
