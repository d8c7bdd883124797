import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { UNKNOWN } from "../../../core/records/common.ts";
import type { AuthorRole, Visibility } from "../../../core/records/signal.ts";
import { pullState, type SourcePull } from "../../../core/records/source-pull.ts";
import { parseNamedByPull } from "../../forges/closing-words.ts";
import type { Comment, Issue, Post } from "./api.ts";

/** Deleted accounts share this id. Those below it are the site's own, such as Actions. */
const GHOST = -1;

export interface RepositoryFacts {
  scope: string;
  visibility: Visibility;
  /** The ids of those who can be given an issue. */
  staff: ReadonlySet<number>;
}

export const commentId = ({ id }: Pick<Comment, "id">): string => `comment-${id}`;

/** The number of the comment's issue. A comment on a pull request has none. */
export function issueNumber({ issue_url }: Comment): string | undefined {
  return /\/issues\/(\d+)$/.exec(issue_url)?.[1];
}

export function issueItem(issue: Issue, place: RepositoryFacts): FeedbackItem {
  return {
    ...toItem(issue, place),
    source_id: String(issue.number),
    thread: String(issue.number),
    source_state: issue.state,
    title: issue.title,
    labels: (issue.labels ?? []).map(({ name }) => name),
  };
}

export function toPull({ number, html_url, state, pull_request, ...post }: Issue, place: RepositoryFacts): SourcePull {
  const { merged = false, draft = false } = pull_request ?? {};
  return {
    source: "gitea",
    source_scope: place.scope,
    number,
    url: html_url,
    author: authorOf(post) ?? UNKNOWN,
    state: pullState({ open: state === "open", merged, draft }),
    visibility: place.visibility,
    source_updated_at: post.updated_at,
    ...parseNamedByPull(post.title, post.body, place.scope),
  };
}

function authorOf({ original_author, user }: Pick<Post, "original_author" | "user">): string | undefined {
  return original_author || (user?.id === GHOST ? undefined : user?.login);
}

export function commentItem(comment: Comment, place: RepositoryFacts): FeedbackItem {
  return { ...toItem(comment, place), source_id: commentId(comment), thread: issueNumber(comment) };
}

function toItem(post: Post, { scope, visibility, staff }: RepositoryFacts): FeedbackItem {
  const author = authorOf(post);
  return {
    source: "gitea",
    source_scope: scope,
    source_url: post.html_url,
    created_at: post.created_at,
    source_updated_at: post.updated_at,
    title: "",
    body: post.body.replaceAll("\r\n", "\n"),
    ...(author && { author }),
    author_role: authorRole(post, staff),
    visibility,
    ...(post.assets?.length && { evidence: post.assets.map((asset) => asset.browser_download_url) }),
  };
}

function authorRole({ user, original_author }: Post, staff: RepositoryFacts["staff"]): AuthorRole {
  if (original_author?.endsWith("[bot]")) return "bot";
  // A migrated post is filed under whoever migrated it.
  if (original_author || !user) return "reporter";
  if (user.id < GHOST) return "bot";
  return staff.has(user.id) ? "staff" : "reporter";
}
