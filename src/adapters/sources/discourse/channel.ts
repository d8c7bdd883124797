import { z } from "zod";
import type { Delivery, ReplyChannel } from "../../../core/ports/channel.ts";
import type { OutboxItem } from "../../../core/records/outbox.ts";
import type { Signal } from "../../../core/records/signal.ts";
import { oneLine } from "../../../core/text.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { resolveFailedPost, unknownOnError } from "../failures.ts";
import { hasMarker, withMarker } from "../marker.ts";
import { type Forum, get, identify, missingKeyError, parseSuccess } from "./api.ts";
import { Post, postUrl, sourceIdOf } from "./posts.ts";

const POSTS_PER_REQUEST = 20;
/** Text that Discourse would act on: `@name`, `&#64;`, an HTML tag, `[quote]`, `[poll]` and `[event]`. */
const TRIGGER = /(?<![a-z\d])@(?=[\p{L}\p{N}_])|&(?=#|commat)|<(?!https?:)(?=[!a-z])|\[(?=quote|poll|event)/giu;

const Placed = Post.pick({ id: true, topic_id: true, post_number: true });
const Created = z.union([z.object({ action: z.literal("enqueued") }), Placed]);
const Rejection = z.object({ errors: z.array(z.string()) });
const TopicView = z.object({
  post_stream: z.object({ stream: z.array(z.int()) }),
  /** Our own posts that wait for a moderator. */
  pending_posts: z.array(z.object({ raw: z.string() })).default([]),
});
const TopicPosts = z.object({ post_stream: z.object({ posts: z.array(Post) }) });

/** A reply in the moderators' queue counts as sent, so that it is never sent again. */
const ENQUEUED: Delivery = { outcome: "sent", receipt: "Waiting for a moderator's approval." };

export function discourseChannel(forum: Forum, topic: number): ReplyChannel {
  return {
    send: (item, to, signal) => send({ ...forum, signal }, topic, item, to),
    find: (item, _, signal) => unknownOnError(search({ ...forum, signal }, topic, item)),
  };
}

async function send(forum: Forum, topic: number, item: OutboxItem, to: Signal): Promise<Delivery> {
  const raw = withMarker(item.body.replace(TRIGGER, "$&\u200b"), item.idempotency_key);
  const number = to.source_url?.match(`/${topic}/(\\d+)$`)?.[1];
  const json = { topic_id: topic, raw, reply_to_post_number: number && Number(number) };
  try {
    if (!forum.hasKey) throw missingKeyError(forum);
    const answer = await request(forum, "/posts.json", { method: "POST", json });
    if (answer.status === 422) {
      const reasons = oneLine(parseAnswer(Rejection, answer).errors.join(" "), 300);
      return { outcome: "not_sent", reason: `${forum.host} rejected the reply: ${reasons}` };
    }
    const created = parseSuccess(forum, Created, answer);
    return "action" in created ? ENQUEUED : sent(forum, created);
  } catch (error) {
    return resolveFailedPost(error, () => unknownOnError(search(forum, topic, item)));
  }
}

async function search(forum: Forum, topic: number, { idempotency_key }: OutboxItem): Promise<Delivery> {
  const me = await identify(forum);
  const view = await get(forum, `/t/${topic}.json`, TopicView, { username_filters: me.username });
  if (view.pending_posts.some(({ raw }) => hasMarker(raw, idempotency_key))) return ENQUEUED;

  const ids = view.post_stream.stream.toReversed();
  for (let start = 0; start < ids.length; start += POSTS_PER_REQUEST) {
    const wanted = ids.slice(start, start + POSTS_PER_REQUEST).map((id) => `post_ids[]=${id}`);
    const { post_stream } = await get(forum, `/t/${topic}/posts.json?${wanted.join("&")}&include_raw=true`, TopicPosts);
    for (const post of post_stream.posts.filter(({ user_id }) => user_id === me.id)) {
      const raw = post.raw ?? (await get(forum, `/posts/${post.id}.json`, z.object({ raw: z.string() }))).raw;
      if (hasMarker(raw, idempotency_key)) return sent(forum, post);
    }
  }
  return { outcome: "not_sent", reason: "The topic does not hold the reply." };
}

function sent(forum: Forum, post: z.infer<typeof Placed>): Delivery {
  return { outcome: "sent", receipt: postUrl(forum, post), post_id: sourceIdOf(post) };
}
