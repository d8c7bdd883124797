import { z } from "zod";
import { codeOf, messageOf } from "../../../core/errors.ts";
import type { Delivery, ReplyChannel } from "../../../core/ports/channel.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { defuse } from "../../markup/defuse.ts";
import { hasMarker, withMarker } from "../marker.ts";
import { Comment, getInRepository, ownAccount, type Post, type Site } from "./api.ts";
import { commentId } from "./items.ts";

const NEVER_SENT = ["missing_token", "not_connected", "rate_limited"];
const REFUSAL_REASONS: Record<number, string> = {
  401: "The token was refused.",
  403: "The issue is locked, or the token lacks write:issue.",
  404: "The issue is deleted, or the account cannot see it.",
  423: "The repository is archived.",
};

/** The account may be a maintainer's, so a post of ours is one by that account that also has a marker. */
export function isOwnPost({ user, body }: Post, ownId: number, key?: string): boolean {
  return user?.id === ownId && hasMarker(body, key);
}

export function giteaChannel(site: Site): ReplyChannel {
  const withSignal = (signal: AbortSignal): Site => ({ ...site, service: { ...site.service, signal } });
  return {
    async send({ body, idempotency_key }, { thread }, signal) {
      const delivery = await post(withSignal(signal), thread, withMarker(defuse(body), idempotency_key));
      if (delivery.outcome !== "unknown") return delivery;
      const found = await search(withSignal(signal), thread, idempotency_key);
      // The site may still be at work on a request whose answer was lost.
      return found.outcome === "sent" ? found : delivery;
    },
    find: ({ idempotency_key }, { thread }, signal) => search(withSignal(signal), thread, idempotency_key),
  };
}

const commentsPath = (thread: string): string => `/issues/${encodeURIComponent(thread)}/comments`;
const sent = (comment: Comment): Delivery => ({
  outcome: "sent",
  receipt: comment.html_url,
  post_id: commentId(comment),
});

async function post({ service, scope }: Site, thread: string, body: string): Promise<Delivery> {
  try {
    const answer = await request(service, `/repos/${scope}${commentsPath(thread)}`, { method: "POST", json: { body } });
    const { status, url } = answer;
    if (status < 300) return sent(parseAnswer(Comment, answer));
    const reason = `${url.host} answered ${status}. ${REFUSAL_REASONS[status] ?? ""}`.trim();
    return { outcome: status < 500 ? "not_sent" : "unknown", reason };
  } catch (error) {
    service.signal.throwIfAborted();
    return { outcome: NEVER_SENT.includes(codeOf(error) ?? "") ? "not_sent" : "unknown", reason: messageOf(error) };
  }
}

async function search(site: Site, thread: string, key: string): Promise<Delivery> {
  try {
    const me = await ownAccount(site);
    // This list is never paged.
    const comments = parseAnswer(z.array(Comment), await getInRepository(site, commentsPath(thread)));
    const found = comments.find((comment) => isOwnPost(comment, me.id, key));
    return found ? sent(found) : { outcome: "not_sent", reason: `Issue ${thread} does not have the reply.` };
  } catch (error) {
    site.service.signal.throwIfAborted();
    return { outcome: "unknown", reason: messageOf(error) };
  }
}
