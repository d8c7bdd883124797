import { z } from "zod";
import { blocked } from "../../../core/errors.ts";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { Memory, SourceEvent } from "../../../core/ports/source.ts";
import { request } from "../../../system/http.ts";
import { hasMarker } from "../marker.ts";
import { type Forum, get, isDenied, isGone, keyHint, parseSuccess } from "./api.ts";
import { findUnreadableCategories, loadCategories } from "./categories.ts";
import { isDeleted, Post, REGULAR_POST, sourceIdOf, toItem } from "./posts.ts";
import { topicFinder } from "./topics.ts";

/** Some versions list a window of 50 ids, which is empty when all are private or deleted. The walk steps over it. */
const WINDOW_STEP = 49;
/** After about 1,000 post ids in a row with nothing readable, the walk takes that for the forum's beginning. */
const MOST_EMPTY_WINDOWS = 20;
/** A post can appear after one with a higher id, when it took longer to save. */
const OVERLAP_IDS = 20;

export const LatestPosts = z.object({ latest_posts: z.array(Post) });
/** The highest post id read, and the categories in which posts were found. */
const Cursor = z.object({ post: z.int(), categories: z.array(z.int()) }).catch({ post: 0, categories: [] });

export async function* readForum(forum: Forum, chosen: number[], memory: Memory): AsyncIterable<SourceEvent> {
  const scope = forum.host;
  const categories = await loadCategories(forum);
  if (categories.hasLoginWall) yield { type: "visibility", scope, visibility: "private" };

  // Each choice of categories has its own cursor, so that adding a category reads its older posts too.
  const key = [scope, ...chosen.toSorted((a, b) => a - b)].join(" ");
  const cursor = Cursor.parse(await memory.cursor(key));
  const lost = await findUnreadableCategories(forum, categories, chosen, cursor.categories);
  const since = memory.since ? new Date(memory.since).toISOString() : "";
  const ownPosts = await memory.ownPosts(scope);
  const findTopic = topicFinder(forum);
  const listed = new Set<string>();
  const readIn = new Set(cursor.categories);
  let highest = cursor.post;

  for await (const posts of newestFirst(forum)) {
    const items: FeedbackItem[] = [];
    for (const post of posts) {
      listed.add(sourceIdOf(post));
      highest = Math.max(highest, post.id);
      if (post.created_at < since || post.post_type !== REGULAR_POST || isDeleted(post)) continue;
      if (ownPosts.has(sourceIdOf(post)) || (post.yours && hasMarker(post.raw))) continue;
      const lineage = await categories.lineage(post.category_id);
      if (chosen.length > 0 && !lineage.some(({ id }) => chosen.includes(id))) continue;
      const topic = await findTopic(post.topic_id);
      if (!topic) continue;
      const [category] = lineage;
      if (category) readIn.add(category.id);
      const isOpenToAll = category && !categories.hasLoginWall && lineage.every((each) => !each.read_restricted);
      items.push({
        ...toItem(forum, post, topic),
        labels: [...(category ? [category.slug] : []), ...(topic.tags ?? [])],
        visibility: isOpenToAll && topic.visible !== false ? "public" : "private",
      });
    }
    yield { type: "page", scope, items, deleted: posts.filter(isDeleted).map(sourceIdOf) };
    const hasCaughtUp = !memory.sweep && posts.some(({ id }) => id <= cursor.post - OVERLAP_IDS);
    if (hasCaughtUp || posts.every(({ created_at }) => created_at < since)) break;
  }

  // Each category has a post that describes it, so a list with none means that they are being kept from us.
  if (listed.size === 0 && cursor.post > 0)
    throw blocked("access_refused", `${scope} lists no posts any more.`, keyHint(forum));
  // The cursor stays, so that what was written in a lost category is read once it is back.
  if (lost) throw lost;
  const deleted = memory.sweep ? await confirmedDeletions(forum, memory, listed, since) : [];
  yield { type: "page", scope, items: [], deleted, cursors: { [key]: { post: highest, categories: [...readIn] } } };
}

/** Pages of posts, by id, so that nothing shifts between them. None is empty. */
async function* newestFirst(forum: Forum): AsyncIterable<Post[]> {
  let before: number | undefined;
  for (let empty = 0; empty < MOST_EMPTY_WINDOWS && (before === undefined || before > 1); ) {
    const { latest_posts } = await get(forum, "/posts.json", LatestPosts, { before });
    const bound = before ?? Number.POSITIVE_INFINITY;
    if (latest_posts.some(({ id }) => id > bound))
      throw blocked("unexpected_answer", `${forum.host} repeats a page of posts.`, "Check any cache in front of it.");
    const posts = latest_posts.filter(({ id }) => id < bound);
    if (posts.length > 0) yield posts;
    else if (before === undefined) return;
    empty = posts.length > 0 ? 0 : empty + 1;
    before = posts.length > 0 ? Math.min(...posts.map(({ id }) => id)) : bound - WINDOW_STEP;
  }
}

/** The list also leaves out posts that are hidden or moved, so each that is missing is asked for by name. */
async function confirmedDeletions(forum: Forum, memory: Memory, listed: Set<string>, since: string): Promise<string[]> {
  const deleted: string[] = [];
  for (const { source_id, created_at } of await memory.known(forum.host)) {
    const [, kind, id] = /^(topic|post)-(\d+)$/.exec(source_id) ?? [];
    if (!id || listed.has(source_id) || created_at < since) continue;
    const answer = await request(forum, kind === "topic" ? `/posts/by_number/${id}/1.json` : `/posts/${id}.json`);
    if (isDenied(answer)) continue;
    if (isGone(answer) || isDeleted(parseSuccess(forum, Post, answer))) deleted.push(source_id);
  }
  return deleted;
}
