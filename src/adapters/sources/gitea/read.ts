import { z } from "zod";
import { blocked } from "../../../core/errors.ts";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { KnownItem, Memory, SourceEvent } from "../../../core/ports/source.ts";
import type { Visibility } from "../../../core/records/signal.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { Comment, Issue, ownAccount, Repository, readBelow, type Site, succeeded, timeOf, User } from "./api.ts";
import { isOwnPost } from "./channel.ts";
import { commentId, commentItem, issueItem, type Place, threadOf } from "./items.ts";
import { changedSince } from "./listing.ts";

/** A write is stamped a little before others can see it. */
const OVERLAP_MS = 5 * 60_000;
const ISSUES = { path: "/issues", query: { state: "all", type: "issues" }, row: Issue };
const COMMENTS = { path: "/issues/comments", row: Comment };

export async function* readRepository(site: Site, memory: Memory): AsyncGenerator<SourceEvent> {
  const { scope } = site;
  const answer = await readBelow(site, "");
  const repository = parseAnswer(Repository, answer);
  const visibility = await visibilityOf(site, repository);
  yield { type: "visibility", scope, visibility };
  requireIssues(site, repository);

  const staff = parseAnswer(z.array(User), await readBelow(site, "/assignees"));
  const place = { scope, visibility, staff: new Set(staff.map(({ id }) => id)) };
  const seen = new Set<string | undefined>();
  for await (const items of changedItems(site, place, memory)) {
    for (const { source_id } of items) seen.add(source_id);
    if (items.length > 0) yield { type: "page", scope, items };
  }

  const oldest = Date.parse(memory.since ?? "") || 0;
  const known = memory.sweep ? await memory.known(scope) : [];
  const unseen = known.filter(({ source_id, created_at }) => !seen.has(source_id) && Date.parse(created_at) >= oldest);
  // Issues come newest first, so no earlier page could have moved the cursor.
  yield { type: "page", scope, items: [], deleted: await gone(site, unseen), cursors: { [scope]: timeOf(answer) } };
  yield { type: "complete", scope };
}

export function requireIssues({ scope }: Site, { has_issues, external_tracker }: Repository): void {
  if (has_issues && !external_tracker) return;
  throw blocked("no_access", `${scope} has its issues turned off.`, "Turn on the built-in tracker in its settings.");
}

export async function visibilityOf({ service, scope }: Site, repository: Repository): Promise<Visibility> {
  const ofOwner = repository.owner.visibility;
  if (repository.private || (ofOwner !== "public" && ofOwner !== "limited")) return "private";
  if (repository.internal || ofOwner === "limited") return "internal";
  // A site that shows nothing without signing in still calls its repositories public.
  const { status } = await request({ ...service, headers: () => ({}) }, `/repos/${scope}`);
  if (status >= 500) throw blocked("service_failed", `The site answered ${status} for ${scope}.`, "Try again later.");
  return status === 200 ? "public" : "internal";
}

async function* changedItems(site: Site, place: Place, memory: Memory): AsyncGenerator<FeedbackItem[]> {
  const since = await startOf(site, memory);
  const states = new Map<string | undefined, Issue["state"]>();
  for await (const rows of changedSince(site, ISSUES, since)) {
    const issues = rows.filter((issue) => !issue.pull_request);
    for (const { number, state } of issues) states.set(String(number), state);
    yield issues.map((issue) => issueItem(issue, place));
  }

  const [me, ownPosts] = [await ownAccount(site), await memory.ownPosts(site.scope)];
  const isSignal = (comment: Comment): boolean =>
    threadOf(comment) !== undefined && !ownPosts.has(commentId(comment)) && !isOwnPost(comment, me.id);
  for await (const rows of changedSince(site, COMMENTS, since)) {
    const items = rows.filter(isSignal).map((comment) => commentItem(comment, place));
    // Editing a comment does not touch its issue, which is then not in the list.
    for (const { thread } of items) {
      if (!states.has(thread)) states.set(thread, parseAnswer(Issue, await readBelow(site, `/issues/${thread}`)).state);
    }
    yield items.map((item) => ({ ...item, source_state: states.get(item.thread) }));
  }
}

async function startOf({ scope }: Site, memory: Memory): Promise<string | undefined> {
  const cursor = memory.sweep ? undefined : await memory.cursor(scope);
  const start = Math.max(Date.parse(String(cursor)) - OVERLAP_MS || 0, Date.parse(memory.since ?? "") || 0);
  return start > 0 ? new Date(start).toISOString() : undefined;
}

/** Those that the site says are not there. One that a listing has merely missed is kept. */
async function gone(site: Site, unseen: KnownItem[]): Promise<string[]> {
  const ids: string[] = [];
  for (const { source_id } of unseen.filter((item) => /^(comment-)?\d+$/.test(item.source_id))) {
    const path = `/repos/${site.scope}/issues/${source_id.replace("comment-", "comments/")}`;
    const answer = await request(site.service, path);
    if (answer.status === 404) ids.push(source_id);
    else succeeded(site, answer);
  }
  // Lost access is a 404 too.
  if (ids.length > 0) await readBelow(site, ISSUES.path, { ...ISSUES.query, limit: 1 });
  return ids;
}
