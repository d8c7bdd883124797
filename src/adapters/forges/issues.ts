import { z } from "zod";
import { blocked, HearsayError, Pause } from "../../core/errors.ts";
import type { Delivery } from "../../core/ports/channel.ts";
import type { IssueCloseReason, Tracker, TrackerComment, TrackerIssue } from "../../core/ports/tracker.ts";
import { type HttpAnswer, type HttpOptions, parseAnswer } from "../../system/http.ts";
import { hasMarker, withMarker } from "../sources/marker.ts";
import { type RepositoryApi, readErrorMessage, requireSuccess } from "./repository-api.ts";
import { Account, ForgeTime } from "./schemas.ts";

/** GitHub's limit, which includes the marker. */
export const LONGEST_BODY = 65_536;
/** What either forge may answer about an issue that is gone or locked. */
const MAY_BE_THE_ISSUE = [301, 307, 403, 404, 410, 423];

export const RemotePost = z.object({
  id: z.int(),
  html_url: z.string(),
  user: Account.nullish(),
  /** On Gitea, who wrote it on the site that it was migrated from. */
  original_author: z.string().optional(),
  body: z.string().nullish(),
  created_at: ForgeTime,
  updated_at: ForgeTime,
});
type RemotePost = z.infer<typeof RemotePost>;

export const RemoteIssue = RemotePost.extend({
  number: z.int(),
  state: z.enum(["open", "closed"]),
  labels: z.array(z.object({ id: z.int().optional(), name: z.string() })).nullish(),
  locked: z.boolean().optional(),
  is_locked: z.boolean().optional(),
  closed_at: ForgeTime.nullish(),
  closed_by: Account.nullish(),
  state_reason: z.enum(["completed", "not_planned", "duplicate"]).optional().catch(undefined),
});
export type RemoteIssue = z.infer<typeof RemoteIssue>;

const Reactions = z.array(z.object({ content: z.string(), user: Account.nullish() })).nullable();
const IssueSettings = z.object({ full_name: z.string(), has_issues: z.boolean().optional() });

/** Where GitHub's and Gitea's APIs for issues differ. */
interface IssueDifferences {
  ownLogin(): Promise<string>;
  /** In pages, of which a later one may repeat a row. */
  changedComments(since: string): AsyncIterable<RemotePost[]>;
  changedIssues(since: string): AsyncIterable<RemoteIssue[]>;
  closer(issue: RemoteIssue): Promise<z.infer<typeof Account> | null | undefined>;
  /** The fields that say why an issue is closed. */
  closedAs(reason: IssueCloseReason): object;
}

/** The `source_id` of each post that the store knows to be Hearsay's. It saves asking whose the token is. */
export type OwnPosts = () => Promise<ReadonlySet<string>>;

type SharedMethods = Omit<
  Tracker,
  | "source"
  | "accessOf"
  | "listPossibleWriters"
  | "readPresent"
  | "wasEdited"
  | "readOriginalUrl"
  | "addLabels"
  | "removeLabel"
>;

export function issueMethods(api: RepositoryApi, differences: IssueDifferences, ownPosts?: OwnPosts): SharedMethods {
  let login: string | undefined;
  // The account may be a maintainer's, and anyone can write a marker, so it takes both.
  async function isOwn({ user, body }: RemotePost, key?: string): Promise<boolean> {
    if (!hasMarker(body, key)) return false;
    login ??= await differences.ownLogin();
    return user?.login === login;
  }

  async function toIssue(issue: RemoteIssue): Promise<TrackerIssue> {
    const { number, html_url: url, state, state_reason: as } = issue;
    const closed = state === "closed" && {
      closed: { by: personOf(await differences.closer(issue)), at: issue.closed_at ?? undefined, as },
    };
    const labels = (issue.labels ?? []).map(({ name }) => name);
    return { number, url, state, ...closed, isLocked: Boolean(issue.locked ?? issue.is_locked), labels };
  }

  /** Undefined if the comment is gone. */
  async function writeToComment(id: number, path: string, options: HttpOptions): Promise<HttpAnswer | undefined> {
    const answer = await api.try(`/issues/comments/${id}${path}`, options);
    if (answer.status === 404 || answer.status === 410) return void (await requireIssues(api));
    if (isLockedOut(answer)) throw lockedError(`A comment in ${api.repo}`, answer);
    return requireSuccess(answer);
  }

  const marked = (body: string, key: string): string =>
    withMarker(body.slice(0, LONGEST_BODY - withMarker("", key).length), key);
  const patchIssue = async (number: number, json: object): Promise<void> =>
    void (await writeToIssue(api, number, "", { method: "PATCH", json }));

  return {
    scope: api.repo,
    async readIssue(number) {
      const issue = await fetchIssue(api, number);
      return issue && toIssue(issue);
    },
    async listComments(since) {
      const recorded = await ownPosts?.();
      const comments = new Map<number, TrackerComment>();
      for await (const page of differences.changedComments(since)) {
        for (const post of page)
          comments.set(post.id, toComment(post, recorded?.has(`comment-${post.id}`) || (await isOwn(post))));
      }
      return [...comments.values()].sort((a, b) => a.id - b.id);
    },
    async findComment(number, key) {
      const posts = await api.all(z.array(RemotePost), `/issues/${number}/comments`).catch(async (error: unknown) => {
        throw (await fetchIssue(api, number)) ? error : goneError(api, number);
      });
      for (const post of posts) if (await isOwn(post, key)) return toComment(post, true);
      return undefined;
    },
    async hasReacted(id) {
      const answer = await api.try(`/issues/comments/${id}/reactions`, { query: { content: "+1", per_page: 100 } });
      if (answer.status === 404) return false;
      login ??= await differences.ownLogin();
      const reactions = parseAnswer(Reactions, requireSuccess(answer)) ?? [];
      return reactions.some(({ content, user }) => content === "+1" && user?.login === login);
    },
    async findIssue(key, since) {
      for await (const page of differences.changedIssues(since))
        for (const issue of page) if (await isOwn(issue, key)) return toIssue(issue);
      return undefined;
    },
    async addComment(number, key, body) {
      const answer = await writeToIssue(api, number, "/comments", {
        method: "POST",
        json: { body: marked(body, key) },
      });
      return toComment(parseAnswer(RemotePost, answer), true);
    },
    async editComment(id, key, body) {
      const answer = await writeToComment(id, "", { method: "PATCH", json: { body: marked(body, key) } });
      return answer && toComment(parseAnswer(RemotePost, answer), true);
    },
    openIssue: async (key, { title, body }) =>
      toIssue(await api.call(RemoteIssue, "/issues", { method: "POST", json: { title, body: marked(body, key) } })),
    editIssue: (number, key, { title, body }) => patchIssue(number, { title, body: marked(body, key) }),
    closeIssue: (number, as) => patchIssue(number, { state: "closed", ...differences.closedAs(as) }),
    reopenIssue: (number) => patchIssue(number, { state: "open" }),
    react: async (id) => void (await writeToComment(id, "/reactions", { method: "POST", json: { content: "+1" } })),
  };
}

/** For a `catch` on a question that an older site, or this token, gets no answer to. A rate limit is thrown on. */
export function ignoreUnanswered(error: unknown): undefined {
  if (error instanceof Pause || !(error instanceof HearsayError)) throw error;
}

/** Sends a write to `/issues/number` plus `path`, and throws unless it succeeds. */
export async function writeToIssue(
  api: RepositoryApi,
  number: number,
  path: string,
  options: HttpOptions,
): Promise<HttpAnswer> {
  const answer = await api.try(`/issues/${number}${path}`, options);
  // Gitea answers 500 to a comment on a deleted issue. If the issue cannot be read either, the 500 stands.
  if (answer.status === 500 && !(await fetchIssue(api, number).catch(() => true))) throw goneError(api, number);
  if (MAY_BE_THE_ISSUE.includes(answer.status)) {
    const { locked, is_locked } = await requireIssue(api, number);
    if (isLockedOut(answer) || (answer.status === 403 && (locked || is_locked)))
      throw lockedError(`${api.repo}#${number}`, answer);
  }
  return requireSuccess(answer);
}

export async function requireIssue(api: RepositoryApi, number: number): Promise<RemoteIssue> {
  const issue = await fetchIssue(api, number);
  if (!issue) throw goneError(api, number);
  return issue;
}

async function fetchIssue(api: RepositoryApi, number: number): Promise<RemoteIssue | undefined> {
  const answer = await api.try(`/issues/${number}`);
  if (answer.status === 404 || answer.status === 410) return void (await requireIssues(api));
  const issue = parseAnswer(RemoteIssue, requireSuccess(answer));
  const isIn = (repo: string): boolean => issue.html_url.toLowerCase().includes(`/${repo.toLowerCase()}/`);
  // A transferred issue answers from its new repository, and so does every issue of one that was renamed.
  return isIn(api.repo) || isIn(await requireIssues(api)) ? issue : undefined;
}

/** Lost access, and issues that are turned off, look the same as a deletion. It returns the repository's name. */
async function requireIssues(api: RepositoryApi): Promise<string> {
  const { full_name, has_issues } = await api.call(IssueSettings, "");
  if (has_issues !== false) return full_name;
  throw blocked("no_access", `${api.repo} has its issues turned off.`, "Turn them on in its settings.");
}

function toComment(post: RemotePost, isOwn: boolean): TrackerComment {
  const { id, html_url: url, created_at } = post;
  const [, kind, number] = /\/(issues|pulls?)\/(\d+)(?:#[^/]*)?$/.exec(url) ?? [];
  return {
    id,
    number: Number(number),
    isOnPull: kind !== "issues",
    url,
    // A migrated comment is filed under whoever migrated it.
    author: post.original_author ? undefined : personOf(post.user),
    body: post.body ?? "",
    created_at,
    isEdited: post.updated_at !== created_at,
    isOwn,
  };
}

/** Gitea gives deleted accounts and its own a negative id. GitHub has `ghost`, and types such as Bot and Mannequin. */
function personOf(account: z.infer<typeof Account> | null | undefined): string | undefined {
  const { id = 0, login, type = "User" } = account ?? {};
  return id < 0 || type !== "User" || login === "ghost" ? undefined : login;
}

function isLockedOut(answer: HttpAnswer): boolean {
  return answer.status === 423 || (answer.status === 403 && /\b(locked|archived)\b/i.test(readErrorMessage(answer)));
}

function lockedError(what: string, answer: HttpAnswer): HearsayError {
  const message = `${what} is locked or archived: ${readErrorMessage(answer)}`;
  return blocked("issue_locked", message, "Unlock it, or let Hearsay's account write to the repository.");
}

function goneError({ repo }: RepositoryApi, number: number): HearsayError {
  return blocked("issue_gone", `${repo}#${number} was deleted or transferred.`, "Nothing more is written there.");
}

/** A reply that went out as this comment. */
export function deliveryOf({ id, url }: TrackerComment): Delivery {
  return { outcome: "sent", receipt: url, post_id: `comment-${id}` };
}
