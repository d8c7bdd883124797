import { z } from "zod";
import { blocked, codeOf } from "../../../core/errors.ts";
import { type Delivery, IN_FLIGHT_MS, type ReplyChannel } from "../../../core/ports/channel.ts";
import type { OutboxItem } from "../../../core/records/outbox.ts";
import type { Signal } from "../../../core/records/signal.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { defuse } from "../../markup/defuse.ts";
import { describeError, unknownOnError } from "../failures.ts";
import { hasMarker, withMarker } from "../marker.ts";
import { ownLogin, parseSuccess, type Repo, toError } from "./api.ts";
import { addComment, allComments, commentId, discussionNumber, getDiscussion, type Reply } from "./discussion-api.ts";
import { Post, sourceId } from "./issues.ts";
import { linkedPages } from "./paging.ts";

const LONGEST_BODY = 65_536;
const BETWEEN_WRITES_MS = 1000;
const NOT_POSTED_CODES = ["not_connected", "rate_limited", "token_refused", "no_access", "request_refused", "moved"];

interface Thread {
  post(body: string): Promise<Delivery>;
  find(key: string): Promise<Delivery | undefined>;
}

export function canAnswer({ thread }: Signal): boolean {
  return /^(?:discussion-)?\d+$/.test(thread ?? "");
}

function markerKey({ idempotency_key }: OutboxItem): string {
  return encodeURIComponent(idempotency_key);
}

export function githubChannel(connect: (signal: AbortSignal) => Repo): ReplyChannel {
  async function search(item: OutboxItem, to: Signal, signal: AbortSignal): Promise<Delivery> {
    const found = await (await openThread(connect(signal), to)).find(markerKey(item));
    return found ?? { outcome: "not_sent", reason: "The thread does not hold the reply." };
  }
  const find: ReplyChannel["find"] = (item, to, signal) => unknownOnError(search(item, to, signal));

  const send: ReplyChannel["send"] = async (item, to, signal) => {
    const repo = connect(signal);
    const body = withMarker(defuse(item.body), markerKey(item));
    if (body.length > LONGEST_BODY) return { outcome: "not_sent", reason: "GitHub takes at most 65,536 characters." };
    let hasBegun = false;
    try {
      const thread = await openThread(repo, to);
      await repo.service.sleep(BETWEEN_WRITES_MS);
      hasBegun = true;
      return await thread.post(body);
    } catch (error) {
      const reason = describeError(error);
      if (!hasBegun || NOT_POSTED_CODES.includes(codeOf(error) ?? "")) return { outcome: "not_sent", reason };
      const atOnce = await find(item, to, signal);
      if (atOnce.outcome !== "not_sent") return atOnce;
      await repo.service.sleep(IN_FLIGHT_MS);
      const later = await find(item, to, signal);
      return later.outcome === "not_sent" ? { ...later, reason } : later;
    }
  };
  return { send, find };
}

async function openThread(repo: Repo, to: Signal): Promise<Thread> {
  const { service } = repo;
  if (!service.hasCredentials) throw blocked("missing_token", "A reply needs a token.", `Set ${service.credentials}.`);
  // An App gets its token before the post begins, so that a failure to sign in counts as `not_sent`.
  await service.headers();
  const number = discussionNumber(to.thread);
  return number ? discussionThread(repo, number, to) : issueThread(repo, `/repos/${repo.scope}/issues/${to.thread}`);
}

function issueThread(repo: Repo, issue: string): Thread {
  const sent = (post: Post): Delivery => ({ outcome: "sent", receipt: post.html_url, post_id: sourceId(post) });
  return {
    async post(body) {
      const answer = await request(repo.service, `${issue}/comments`, { method: "POST", json: { body } });
      if (answer.status >= 300) throw toError(repo, answer, "Issues (write)");
      return sent(parseAnswer(Post, answer));
    },
    async find(key) {
      const login = await ownLogin(repo);
      for await (const answer of linkedPages(repo, `${issue}/comments?per_page=100`)) {
        const posts = parseSuccess(repo, z.array(Post), answer);
        const ours = posts.find(({ user, body }) => user?.login === login && hasMarker(body, key));
        if (ours) return sent(ours);
      }
      return undefined;
    },
  };
}

async function discussionThread(repo: Repo, number: number, to: Signal): Promise<Thread> {
  const discussion = await getDiscussion(repo, number);
  if (!discussion) throw blocked("no_thread", `${repo.scope} has no discussion ${number}.`, "Cancel the reply.");
  const comments = await allComments(repo, discussion);
  const replyToId = comments.find((comment) => commentId(comment) === to.source_id)?.top;
  const sent = (post: Reply): Delivery => ({ outcome: "sent", receipt: post.url, post_id: commentId(post) });
  return {
    post: async (body) => sent(await addComment(repo, { discussionId: discussion.id, replyToId, body })),
    async find(key) {
      const ours = comments.find(({ viewerDidAuthor, body }) => viewerDidAuthor && hasMarker(body, key));
      return ours && sent(ours);
    },
  };
}
