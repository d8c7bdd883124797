import { createHash } from "node:crypto";
import { codeOf, messageOf } from "../../../core/errors.ts";
import type { Delivery, ReplyChannel } from "../../../core/ports/channel.ts";
import type { OutboxItem } from "../../../core/records/outbox.ts";
import type { Signal } from "../../../core/records/signal.ts";
import { type Api, affectsEveryChannel, parseSuccess, toError } from "./api.ts";
import { messageUrl } from "./items.ts";
import { findMessage, messagesAfter } from "./listings.ts";
import { Message, User } from "./schemas.ts";

const LONGEST_MESSAGE = 2000;
const LONGEST_NONCE = 25;
const SUPPRESS_EMBEDS = 1 << 2;
const ZERO_WIDTH_SPACE = "\u200b";

export function discordChannel(guild: string, connect: (signal: AbortSignal) => Api): ReplyChannel {
  const sent = (to: Signal, { id }: Message): Delivery => ({
    outcome: "sent",
    receipt: messageUrl(guild, to.source_scope, id),
    post_id: id,
  });

  async function find(item: OutboxItem, to: Signal, signal: AbortSignal): Promise<Delivery> {
    try {
      const post = await findOwnPost(connect(signal), item, to);
      return post ? sent(to, post) : { outcome: "not_sent", reason: "The reply is not in the channel." };
    } catch (error) {
      return { outcome: "unknown", reason: messageOf(error) };
    }
  }

  async function send(item: OutboxItem, to: Signal, signal: AbortSignal): Promise<Delivery> {
    const json = buildReply(to, item);
    const excess = json.content.length - LONGEST_MESSAGE;
    if (excess > 0) return { outcome: "not_sent", reason: `The reply is ${excess} characters too long for Discord.` };
    // An earlier try may have landed late, and Discord remembers a nonce for minutes only.
    const earlier = item.tries > 1 || item.error ? await find(item, to, signal) : undefined;
    if (earlier?.outcome === "sent") return earlier;
    try {
      const answer = await connect(signal).call(`/channels/${to.source_scope}/messages`, { method: "POST", json });
      if (answer.status >= 400 && answer.status < 500) return { outcome: "not_sent", reason: toError(answer).message };
      return sent(to, parseSuccess(Message, answer));
    } catch (error) {
      const wasTurnedAway = affectsEveryChannel(error) || codeOf(error) === "other_origin";
      const found = wasTurnedAway ? undefined : await find(item, to, signal);
      return found && found.outcome !== "not_sent" ? found : { outcome: "not_sent", reason: messageOf(error) };
    }
  }

  return { send, find };
}

/** Discord shows HTML comments, so the marker is a line of small print. */
function markerLine({ idempotency_key }: OutboxItem): string {
  return `\n-# hearsay:${idempotency_key}`;
}

function buildReply(to: Signal, item: OutboxItem): { content: string; [field: string]: unknown } {
  return {
    content: defuseMentions(item.body.trimEnd()) + markerLine(item),
    message_reference: { message_id: to.source_id },
    allowed_mentions: { parse: [], replied_user: true },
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

async function findOwnPost(api: Api, item: OutboxItem, to: Signal): Promise<Message | undefined> {
  const bot = await api.get(User, "/users/@me");
  for await (const { messages } of messagesAfter(api, to.source_scope, to.source_id)) {
    const post = messages.find(({ author, content }) => author.id === bot.id && content.endsWith(markerLine(item)));
    if (post) return post;
  }
  // This throws if the listing was empty only because the bot may not read the history.
  await findMessage(api, to.source_scope, to.source_id);
  return undefined;
}
