import { z } from "zod";
import { blocked, codeOf } from "../../../core/errors.ts";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { IssueState, KnownItem, Memory, SourceEvent } from "../../../core/ports/source.ts";
import { request } from "../../../system/http.ts";
import { githubComment, githubIssue } from "../../files/shapes/github.ts";
import { hasMarker } from "../marker.ts";
import { fetchSettings, ownLogin, parseSuccess, type Repo, type Settings } from "./api.ts";
import { Timestamp, toItems, toPulls } from "./items.ts";
import { inSeconds, listChangedRows, parseTime } from "./paging.ts";

const Post = z.looseObject({
  id: z.int(),
  /** A comment has none. */
  number: z.int().optional(),
  html_url: z.string(),
  body: z.string().nullish(),
  user: z.looseObject({ login: z.string() }).nullish(),
  created_at: Timestamp,
  updated_at: Timestamp,
});
type Post = z.infer<typeof Post>;

const LISTS = { issues: "issues?state=all", comments: "issues/comments" };

function sourceId({ id, number }: Post): string {
  return number === undefined ? `comment-${id}` : String(number);
}

/** Issues, then the comments of the whole repository, which is how a reply to an old issue is found. */
export async function* readIssues(repo: Repo, settings: Settings, memory: Memory): AsyncGenerator<SourceEvent> {
  const { scope } = repo;
  const toFeedback = await feedbackFilter(repo, memory);
  const listed = new Set<string>();
  const listedPulls: number[] = [];
  for (const [list, path] of Object.entries(LISTS)) {
    const key = `${scope}:${list}`;
    const cursor = parseTime(await memory.cursor(key));
    const from = (memory.sweep ? undefined : cursor) ?? parseTime(memory.since);
    for await (const { rows, resume = 0 } of listChangedRows(repo, `/repos/${scope}/${path}`, Post, from)) {
      for (const row of rows) listed.add(sourceId(row));
      const cursors = resume > (cursor ?? 0) ? { [key]: new Date(resume).toISOString() } : {};
      const pulls = rows.flatMap((row) => toPulls(row, scope));
      listedPulls.push(...pulls.map(({ number }) => number));
      yield { type: "page", scope, items: await toFeedback(rows), pulls, cursors };
    }
    if (list === "issues" && listed.size === 0 && from === undefined && settings.open_issues_count > 0) {
      throw blocked(
        "no_access",
        `${scope} has open issues or pull requests, but lists none.`,
        `Give ${repo.service.credentials} access to it: Issues (read).`,
      );
    }
  }
  if (!memory.sweep) return;

  const { found, deleted } = await fetchOrConfirmDeleted(repo, settings, await listMissingItems(memory, scope, listed));
  yield {
    type: "page",
    scope,
    items: await toFeedback(found),
    deleted,
    allPulls: memory.since ? undefined : listedPulls,
  };
}

export async function listChangedIssues(repo: Repo, memory: Memory): Promise<IssueState[]> {
  const { scope } = repo;
  const cursor = parseTime(await memory.cursor(`${scope}:issues`));
  // The cursor stays minutes behind the read that stored it, so its own second holds nothing new.
  const since = inSeconds(cursor ? cursor + 1000 : parseTime(memory.since));
  const query = { sort: "updated", direction: "desc", per_page: 100, since };
  const answer = await request(repo.service, `/repos/${scope}/${LISTS.issues}`, { query });
  return parseSuccess(repo, z.array(Post), answer)
    .flatMap((post) => toItems(githubIssue, post, scope))
    .map(({ source_id = "", source_state = "open", labels = [] }) => ({ source_id, source_state, labels }));
}

/** The stored items that a whole listing should have held. Those from before `since` were not asked for. */
export async function listMissingItems(memory: Memory, scope: string, listed: Set<string>): Promise<KnownItem[]> {
  const since = parseTime(memory.since);
  return (await memory.known(scope))
    .filter(({ created_at }) => since === undefined || (parseTime(created_at) ?? 0) >= since)
    .filter(({ source_id }) => !listed.has(source_id));
}

/** A listing can miss a row, so each is asked for by itself before it is called deleted. */
async function fetchOrConfirmDeleted(
  repo: Repo,
  settings: Settings,
  missing: KnownItem[],
): Promise<{ found: Post[]; deleted: string[] }> {
  const found: Post[] = [];
  const deleted: string[] = [];
  for (const { source_id: id } of missing) {
    if (!/^(?:comment-)?\d+$/.test(id)) continue;
    const answer = await request(repo.service, `/repos/${repo.scope}/issues/${id.replace("comment-", "comments/")}`);
    const post = answer.status === 404 || answer.status === 410 ? undefined : parseSuccess(repo, Post, answer);
    // A transferred issue answers from its new repository.
    if (post?.html_url.toLowerCase().includes(`/${settings.full_name.toLowerCase()}/issues/`)) found.push(post);
    else deleted.push(id);
  }
  // Losing access, or turning issues off, looks the same as a deletion.
  const isStillReadable = deleted.length > 0 && (await fetchSettings(repo)).has_issues;
  return { found, deleted: isStillReadable ? deleted : [] };
}

/**
 * Anyone can write a marker, so a token that may not know its own name must not keep a page from being read. Any other
 * failure has to, or our own reply would be stored as feedback.
 */
function ignoreRefusal(error: unknown): undefined {
  if (codeOf(error) !== "no_access") throw error;
}

/** Leaves out our comments. The account may be a maintainer's, so its posts without a marker stay. */
async function feedbackFilter(repo: Repo, memory: Memory): Promise<(posts: Post[]) => Promise<FeedbackItem[]>> {
  const recorded = await memory.ownPosts(repo.scope);
  let login: string | undefined;
  return async (posts) => {
    const others = posts.filter((post) => !recorded.has(sourceId(post)));
    if (repo.service.hasCredentials && others.some(({ body }) => hasMarker(body)))
      login ??= await ownLogin(repo).catch(ignoreRefusal);
    return others.flatMap((post) => {
      const isOwn = Boolean(login) && post.user?.login === login && hasMarker(post.body);
      if (post.number === undefined) return isOwn ? [] : toItems(githubComment, post, repo.scope);
      // An issue that Hearsay opened is its problem's place here, and nobody's report.
      return toItems(githubIssue, post, repo.scope).map((item) => (isOwn ? { ...item, author_role: "bot" } : item));
    });
  };
}
