import { blocked } from "../../../core/errors.ts";
import { type Delivery, IN_FLIGHT_MS, type ReplyChannel } from "../../../core/ports/channel.ts";
import type { Tracker } from "../../../core/ports/tracker.ts";
import type { OutboxItem } from "../../../core/records/outbox.ts";
import type { Signal } from "../../../core/records/signal.ts";
import { deliveryOf, LONGEST_BODY } from "../../forges/issues.ts";
import { defuse } from "../../markup/defuse.ts";
import { describeError, isNothingWritten, unknownOnError } from "../failures.ts";
import { hasMarker, withMarker } from "../marker.ts";
import type { Repo } from "./api.ts";
import { addComment, allComments, commentId, discussionNumber, getDiscussion, type Reply } from "./discussion-api.ts";
import { trackerOf } from "./tracker.ts";

const BETWEEN_WRITES_MS = 1000;

interface Thread {
  post(body: string, key: string): Promise<Delivery>;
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
    const [body, key] = [defuse(item.body), markerKey(item)];
    if (withMarker(body, key).length > LONGEST_BODY)
      return { outcome: "not_sent", reason: "GitHub takes at most 65,536 characters." };
    let hasBegun = false;
    try {
      const thread = await openThread(repo, to);
      await repo.service.sleep(BETWEEN_WRITES_MS);
      hasBegun = true;
      return await thread.post(body, key);
    } catch (error) {
      const reason = describeError(error);
      if (!hasBegun || isNothingWritten(error)) return { outcome: "not_sent", reason };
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
  return number ? discussionThread(repo, number, to) : issueThread(trackerOf(repo), Number(to.thread));
}

function issueThread(tracker: Tracker, number: number): Thread {
  return {
    post: async (body, key) => deliveryOf(await tracker.addComment(number, key, body)),
    find: (key) => tracker.findComment(number, key).then((found) => found && deliveryOf(found)),
  };
}

async function discussionThread(repo: Repo, number: number, to: Signal): Promise<Thread> {
  const discussion = await getDiscussion(repo, number);
  if (!discussion) throw blocked("no_thread", `${repo.scope} has no discussion ${number}.`, "Cancel the reply.");
  const comments = await allComments(repo, discussion);
  const replyToId = comments.find((comment) => commentId(comment) === to.source_id)?.top;
  const sent = (post: Reply): Delivery => ({ outcome: "sent", receipt: post.url, post_id: commentId(post) });
  return {
    post: async (body, key) =>
      sent(await addComment(repo, { discussionId: discussion.id, replyToId, body: withMarker(body, key) })),
    async find(key) {
      const ours = comments.find(({ viewerDidAuthor, body }) => viewerDidAuthor && hasMarker(body, key));
      return ours && sent(ours);
    },
  };
}
