import { z } from "zod";
import type { Delivery, ReplyChannel } from "../../../core/ports/channel.ts";
import type { OutboxItem } from "../../../core/records/outbox.ts";
import type { Signal } from "../../../core/records/signal.ts";
import { resolveFailedPost, unknownOnError } from "../failures.ts";
import { call, type Identity, identify, listMessagePages, type Slack, Ts } from "./api.ts";
import { MARKER_TYPE, ownMarker, permalink } from "./messages.ts";

/** Slack would cut a longer text without saying so. */
const TEXT_LIMIT = 40_000;

export function slackChannel(slack: Slack): ReplyChannel {
  return {
    send: (item, to, signal) => send({ ...slack, signal }, item, to),
    find: (item, to, signal) => unknownOnError(search({ ...slack, signal }, item, to)),
  };
}

async function send(slack: Slack, item: OutboxItem, to: Signal): Promise<Delivery> {
  // Every mention is written in angle brackets, once Slack is told not to look for bare names.
  const text = item.body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  if (text.length > TEXT_LIMIT)
    return { outcome: "not_sent", reason: "The reply is over Slack's limit of 40,000 characters." };
  const json = {
    channel: to.source_scope,
    thread_ts: to.thread,
    text,
    parse: "none",
    link_names: false,
    unfurl_links: false,
    unfurl_media: false,
    metadata: { event_type: MARKER_TYPE, event_payload: { key: item.idempotency_key } },
  };
  let me: Identity;
  try {
    me = await identify(slack);
    // A reply to a parent that is gone would appear in the channel itself, where `search` does not look.
    await call(slack, "conversations.replies", z.object({}), {
      query: { channel: json.channel, ts: to.thread, limit: 1 },
    });
  } catch (error) {
    return resolveFailedPost(error, async () => ({ outcome: "not_sent", reason: "Nothing was posted." }));
  }
  try {
    const { ts } = await call(slack, "chat.postMessage", z.object({ ts: Ts }), { method: "POST", json });
    return sent(me, to, ts);
  } catch (error) {
    return resolveFailedPost(error, () => unknownOnError(search(slack, item, to)));
  }
}

async function search(slack: Slack, item: OutboxItem, to: Signal): Promise<Delivery> {
  const me = await identify(slack);
  for await (const { messages } of listMessagePages(slack, { channel: to.source_scope, ts: to.thread })) {
    const ours = messages.find((message) => ownMarker(message, me) === item.idempotency_key);
    if (ours) return sent(me, to, ours.ts);
  }
  return me.bot_id
    ? { outcome: "not_sent", reason: "The thread does not hold the reply." }
    : { outcome: "unknown", reason: "Slack may drop the marker from a post made with a user's token." };
}

function sent({ url }: Identity, { source_scope, thread }: Signal, ts: string): Delivery {
  return { outcome: "sent", receipt: permalink(url, source_scope, ts, thread), post_id: ts };
}
