import { z } from "zod";
import { blocked, codeOf } from "../../../core/errors.ts";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { IssueState, KnownItem, Memory, SourceEvent } from "../../../core/ports/source.ts";
import type { Visibility } from "../../../core/records/signal.ts";
import { parseAnswer, request } from "../../../system/http.ts";
import { serverTime } from "../../forges/repository-api.ts";
import { hasMarker } from "../marker.ts";
import {
  Comment,
  getInRepository,
  Issue,
  ownAccount,
  type Post,
  Repository,
  requireSuccess,
  type Site,
  User,
} from "./api.ts";
import { commentId, commentItem, issueItem, issueNumber, type RepositoryFacts, toPull } from "./items.ts";
import { changedSince } from "./listing.ts";
import { fetchVotes } from "./votes.ts";

/** Each run starts five minutes before its cursor, because a write can show in lists later than its timestamp. */
const OVERLAP_MS = 5 * 60_000;
const ISSUES = { path: "/issues", query: { state: "all", type: "issues" }, row: Issue };
const PULLS = { ...ISSUES, query: { state: "all", type: "pulls" } };
const COMMENTS = { path: "/issues/comments", row: Comment };

export async function* readRepository(site: Site, memory: Memory): AsyncGenerator<SourceEvent> {
  const { scope } = site;
  const answer = await getInRepository(site, "");
  const repository = parseAnswer(Repository, answer);
  const visibility = await findVisibility(site, repository);
  yield { type: "visibility", scope, visibility };
  requireIssues(site, repository);

  const staff = parseAnswer(z.array(User), await getInRepository(site, "/assignees"));
  const place = { scope, visibility, staff: new Set(staff.map(({ id }) => id)) };
  const seen = new Set<string | undefined>();
  for await (const items of changedItems(site, place, memory)) {
    for (const { source_id } of items) seen.add(source_id);
    if (items.length > 0) yield { type: "page", scope, items };
  }

  if (repository.has_pull_requests !== false) yield* changedPulls(site, place, memory);

  const oldest = Date.parse(memory.since ?? "") || 0;
  const known = memory.sweep ? await memory.known(scope) : [];
  const unseen = known.filter(({ source_id, created_at }) => !seen.has(source_id) && Date.parse(created_at) >= oldest);
  // Issues come newest first, so no earlier page could have moved the cursor.
  yield {
    type: "page",
    scope,
    items: [],
    deleted: await confirmDeleted(site, unseen),
    cursors: { [scope]: serverTime(answer) },
  };
}

export async function listChangedIssues(site: Site, memory: Memory): Promise<IssueState[]> {
  // Gitea lists the newest first, however lately they changed, so a longer overlap could fill the page with old news.
  const since = await findStartTime(site, memory, 2000);
  const answer = await getInRepository(site, ISSUES.path, { ...ISSUES.query, since, limit: 50 });
  return parseAnswer(z.array(Issue), answer).map(({ number, state, labels }) => ({
    source_id: String(number),
    source_state: state,
    labels: (labels ?? []).map(({ name }) => name),
  }));
}

export function requireIssues({ scope }: Site, { has_issues, external_tracker }: Repository): void {
  if (has_issues && !external_tracker) return;
  throw blocked("no_access", `${scope} has its issues turned off.`, "Turn on the built-in tracker in its settings.");
}

export async function findVisibility(
  { service, scope }: Omit<Site, "tokenEnv">,
  repository: Repository,
): Promise<Visibility> {
  const ofOwner = repository.owner.visibility;
  if (repository.private || (ofOwner !== "public" && ofOwner !== "limited")) return "private";
  if (repository.internal || ofOwner === "limited") return "internal";
  // A site that shows nothing without signing in still calls its repositories public.
  const { status } = await request({ ...service, headers: () => ({}) }, `/repos/${scope}`);
  if (status >= 500) throw blocked("service_failed", `The site answered ${status} for ${scope}.`, "Try again later.");
  return status === 200 ? "public" : "internal";
}

async function* changedItems(site: Site, place: RepositoryFacts, memory: Memory): AsyncGenerator<FeedbackItem[]> {
  const since = await findStartTime(site, memory);
  const states = new Map<string | undefined, Issue["state"]>();
  const [me, ownPosts] = [await ownAccount(site), await memory.ownPosts(site.scope)];
  for await (const rows of changedSince(site, ISSUES, since)) {
    const issues = rows.filter((issue) => !issue.pull_request);
    for (const { number, state } of issues) states.set(String(number), state);
    const items: FeedbackItem[] = [];
    for (const issue of issues) {
      // An issue that Hearsay opened is its problem's place here, and nobody's report.
      const role = isOwnPost(issue, me.id) && ({ author_role: "bot" } as const);
      items.push({ ...issueItem(issue, place), ...role, votes: await fetchVotes(site, issue) });
    }
    yield items;
  }

  const isSignal = (comment: Comment): boolean =>
    issueNumber(comment) !== undefined && !ownPosts.has(commentId(comment)) && !isOwnPost(comment, me.id);
  for await (const rows of changedSince(site, COMMENTS, since)) {
    const items = rows.filter(isSignal).map((comment) => commentItem(comment, place));
    // Editing a comment does not touch its issue, which is then not in the list.
    for (const { thread } of items) {
      if (!states.has(thread))
        states.set(thread, parseAnswer(Issue, await getInRepository(site, `/issues/${thread}`)).state);
    }
    yield items.map((item) => ({ ...item, source_state: states.get(item.thread) }));
  }
}

/** The account may be a maintainer's, so a post of ours is one by that account that also has a marker. */
function isOwnPost({ user, body }: Post, ownId: number): boolean {
  return user?.id === ownId && hasMarker(body);
}

async function* changedPulls(site: Site, place: RepositoryFacts, memory: Memory): AsyncGenerator<SourceEvent> {
  const since = await findStartTime(site, memory);
  const page = { type: "page", scope: site.scope, items: [] } satisfies SourceEvent;
  const listed: number[] = [];
  try {
    for await (const rows of changedSince(site, PULLS, since)) {
      const pulls = rows.filter((row) => row.pull_request).map((row) => toPull(row, place));
      listed.push(...pulls.map(({ number }) => number));
      if (pulls.length > 0) yield { ...page, pulls };
    }
  } catch (error) {
    // An account may be allowed to read issues alone, and then no feedback is missing.
    if (codeOf(error) === "no_access") return;
    throw error;
  }
  if (memory.sweep && !since) yield { ...page, allPulls: listed };
}

async function findStartTime({ scope }: Site, memory: Memory, overlapMs = OVERLAP_MS): Promise<string | undefined> {
  const cursor = memory.sweep ? undefined : await memory.cursor(scope);
  const start = Math.max(Date.parse(String(cursor)) - overlapMs || 0, Date.parse(memory.since ?? "") || 0);
  return start > 0 ? new Date(start).toISOString() : undefined;
}

/** Those that the site says are not there. One that a listing has merely missed is kept. */
async function confirmDeleted(site: Site, unseen: KnownItem[]): Promise<string[]> {
  const ids: string[] = [];
  for (const { source_id } of unseen.filter((item) => /^(comment-)?\d+$/.test(item.source_id))) {
    const path = `/repos/${site.scope}/issues/${source_id.replace("comment-", "comments/")}`;
    const answer = await request(site.service, path);
    if (answer.status === 404) ids.push(source_id);
    else requireSuccess(site, answer);
  }
  // Lost access is a 404 too.
  if (ids.length > 0) await getInRepository(site, ISSUES.path, { ...ISSUES.query, limit: 1 });
  return ids;
}
