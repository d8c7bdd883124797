import { z } from "zod";
import { codeOf, messageOf } from "../../../core/errors.ts";
import type { Delivery, ReplyChannel } from "../../../core/ports/channel.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { defuse } from "../../markup/defuse.ts";
import { Comment, ownAccount, readBelow, type Site } from "./api.ts";
import { commentId } from "./items.ts";

const NEVER_SENT = ["missing_token", "not_connected", "rate_limited"];
const MARKER = /<!-- hearsay:(\S{1,200}) -->$/;
const CURES: Record<number, string> = {
  401: "The token was refused.",
  403: "The issue is locked, or the token lacks write:issue.",
  404: "The issue is deleted, or the account cannot see it.",
  423: "The repository is archived.",
};

/** A quotation of our post does not count: neither another's, nor that of a maintainer who shares the account. */
export function isOwnPost(comment: Comment, ownId: number, key?: string): boolean {
  const lastLine = comment.body.trimEnd().split("\n").at(-1) ?? "";
  const marked = lastLine.startsWith("<!--") ? MARKER.exec(lastLine)?.[1] : undefined;
  return comment.user?.id === ownId && marked !== undefined && (key === undefined || marked === key);
}

export function giteaChannel(site: Site): ReplyChannel {
  const until = (signal: AbortSignal): Site => ({ ...site, service: { ...site.service, signal } });
  return {
    async send({ body, idempotency_key }, { thread }, signal) {
      const delivery = await post(until(signal), thread, `${defuse(body)}\n\n<!-- hearsay:${idempotency_key} -->`);
      if (delivery.outcome !== "unknown") return delivery;
      const found = await search(until(signal), thread, idempotency_key);
      // The site may still be at work on a request whose answer was lost.
      return found.outcome === "sent" ? found : delivery;
    },
    find: ({ idempotency_key }, { thread }, signal) => search(until(signal), thread, idempotency_key),
  };
}

const commentsOf = (thread: string): string => `/issues/${encodeURIComponent(thread)}/comments`;
const sent = (comment: Comment): Delivery => ({
  outcome: "sent",
  receipt: comment.html_url,
  post_id: commentId(comment),
});

async function post({ service, scope }: Site, thread: string, body: string): Promise<Delivery> {
  try {
    const answer = await request(service, `/repos/${scope}${commentsOf(thread)}`, { method: "POST", json: { body } });
    const { status, url } = answer;
    if (status < 300) return sent(parseAnswer(Comment, answer));
    const reason = `${url.host} answered ${status}. ${CURES[status] ?? ""}`.trim();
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
    const comments = parseAnswer(z.array(Comment), await readBelow(site, commentsOf(thread)));
    const found = comments.find((comment) => isOwnPost(comment, me.id, key));
    return found ? sent(found) : { outcome: "not_sent", reason: `Issue ${thread} does not have the reply.` };
  } catch (error) {
    site.service.signal.throwIfAborted();
    return { outcome: "unknown", reason: messageOf(error) };
  }
}
