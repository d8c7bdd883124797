import type { Delivery, ReplyChannel } from "../../../core/ports/channel.ts";
import type { Tracker } from "../../../core/ports/tracker.ts";
import { deliveryOf } from "../../forges/issues.ts";
import { defuse } from "../../markup/defuse.ts";
import { describeError, isNothingWritten } from "../failures.ts";
import type { Site } from "./api.ts";
import { trackerOf } from "./tracker.ts";

export function giteaChannel(site: Site): ReplyChannel {
  const open = (signal: AbortSignal): Tracker => trackerOf({ ...site, service: { ...site.service, signal } });

  const find: NonNullable<ReplyChannel["find"]> = async ({ idempotency_key }, { thread }, signal) => {
    try {
      const found = await open(signal).findComment(Number(thread), idempotency_key);
      return found ? deliveryOf(found) : { outcome: "not_sent", reason: `Issue ${thread} does not have the reply.` };
    } catch (error) {
      signal.throwIfAborted();
      return { outcome: "unknown", reason: describeError(error) };
    }
  };

  const send: ReplyChannel["send"] = async (item, to, signal): Promise<Delivery> => {
    try {
      return deliveryOf(await open(signal).addComment(Number(to.thread), item.idempotency_key, defuse(item.body)));
    } catch (error) {
      signal.throwIfAborted();
      const reason = describeError(error);
      if (isNothingWritten(error)) return { outcome: "not_sent", reason };
      const found = await find(item, to, signal);
      // The site may still be at work on a request whose answer was lost.
      return found.outcome === "sent" ? found : { outcome: "unknown", reason };
    }
  };
  return { send, find };
}
