import { createHash } from "node:crypto";
import { codeOf, messageOf } from "../../../core/errors.ts";
import type { Delivery, ReplyChannel } from "../../../core/ports/channel.ts";
import type { OutboxItem } from "../../../core/records/outbox.ts";
import type { Signal } from "../../../core/records/signal.ts";
import { type Api, affectsEveryChannel, parseSuccess, toError } from "./api.ts";
import { isFromBot, messageUrl } from "./items.ts";
import { findMessage, messagesAfter } from "./listings.ts";
import { Channel, Message, User } from "./schemas.ts";

const LONGEST_MESSAGE = 2000;
const LONGEST_NONCE = 25;
const SUPPRESS_EMBEDS = 1 << 2;
const ZERO_WIDTH_SPACE = "\u200b";

/** Where a reply goes. `mention` is a user to ping, in a thread, from which its opener cannot be answered. */
interface Destination {
  channel: string;
  mention?: string | undefined;
}

export function discordChannel(guild: string, connect: (signal: AbortSignal) => Api): ReplyChannel {
  const sent = (channel: string, { id }: Message): Delivery => ({
    outcome: "sent",
    receipt: messageUrl(guild, channel, id),
    post_id: id,
  });

  async function find(item: OutboxItem, to: Signal, signal: AbortSignal): Promise<Delivery> {
    const api = connect(signal);
    try {
      // The thread may have been begun, or locked, since the reply was posted.
      for (const channel of (await findThread(api, to)) ? [to.source_id, to.source_scope] : [to.source_scope]) {
        const post = await findOwnPost(api, item, channel, to.source_id);
        if (post) return sent(channel, post);
      }
      // This throws if the listing was empty only because the bot may not read the history.
      await findMessage(api, to.source_scope, to.source_id);
      return { outcome: "not_sent", reason: "The reply is not in the channel." };
    } catch (error) {
      return { outcome: "unknown", reason: messageOf(error) };
    }
  }

  async function send(item: OutboxItem, to: Signal, signal: AbortSignal): Promise<Delivery> {
    // An earlier try may have landed late, and Discord remembers a nonce for minutes only.
    const earlier = item.tries > 1 || item.error ? await find(item, to, signal) : undefined;
    if (earlier?.outcome === "sent") return earlier;
    const api = connect(signal);
    let hasBegun = false;
    try {
      const destination = await findDestination(api, to);
      const json = buildReply(to, item, destination);
      const excess = json.content.length - LONGEST_MESSAGE;
      if (excess > 0) return { outcome: "not_sent", reason: `The reply is ${excess} characters too long for Discord.` };
      hasBegun = true;
      const answer = await api.call(`/channels/${destination.channel}/messages`, { method: "POST", json });
      if (answer.status >= 400 && answer.status < 500) return { outcome: "not_sent", reason: toError(answer).message };
      return sent(destination.channel, parseSuccess(Message, answer));
    } catch (error) {
      const wasTurnedAway = !hasBegun || affectsEveryChannel(error) || codeOf(error) === "other_origin";
      const found = wasTurnedAway ? undefined : await find(item, to, signal);
      return found && found.outcome !== "not_sent" ? found : { outcome: "not_sent", reason: messageOf(error) };
    }
  }

  return { send, find };
}

/** The thread that was begun from this message, which has the message's id. A forum post is in its thread already. */
async function findThread(api: Api, { source_scope, source_id }: Signal): Promise<Channel | undefined> {
  return source_id === source_scope ? undefined : api.find(Channel, `/channels/${source_id}`);
}

async function findDestination(api: Api, to: Signal): Promise<Destination> {
  const thread = await findThread(api, to);
  if (!thread || thread.thread_metadata?.locked) return { channel: to.source_scope };
  const opener = await findMessage(api, to.source_scope, to.source_id);
  return { channel: thread.id, mention: opener && !isFromBot(opener) ? opener.author.id : undefined };
}

/** Discord shows HTML comments, so the marker is a line of small print. */
function markerLine({ idempotency_key }: OutboxItem): string {
  return `\n-# hearsay:${idempotency_key}`;
}

function buildReply(
  to: Signal,
  item: OutboxItem,
  { channel, mention }: Destination,
): { content: string; [field: string]: unknown } {
  return {
    content: (mention ? `<@${mention}> ` : "") + defuseMentions(item.body.trimEnd()) + markerLine(item),
    ...(channel === to.source_scope && { message_reference: { message_id: to.source_id } }),
    allowed_mentions: { parse: [], replied_user: true, ...(mention && { users: [mention] }) },
    flags: SUPPRESS_EMBEDS,
    nonce: createHash("sha256").update(item.idempotency_key).digest("hex").slice(0, LONGEST_NONCE),
    enforce_nonce: true,
  };
}

/** `allowed_mentions` stops the pings, but other bots and bridges read the text itself. Links stay whole. */
function defuseMentions(body: string): string {
  return body
    .replace(/@(?=everyone|here)|(?<=<)@/g, `@${ZERO_WIDTH_SPACE}`)
    .replace(/^(?=[/!?.$][a-z])/gim, ZERO_WIDTH_SPACE);
}

async function findOwnPost(api: Api, item: OutboxItem, channel: string, after: string): Promise<Message | undefined> {
  const bot = await api.get(User, "/users/@me");
  for await (const { messages } of messagesAfter(api, channel, after)) {
    const post = messages.find(({ author, content }) => author.id === bot.id && content.endsWith(markerLine(item)));
    if (post) return post;
  }
  return undefined;
}
