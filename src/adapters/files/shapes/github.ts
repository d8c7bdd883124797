import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { UNKNOWN } from "../../../core/records/common.ts";
import type { AuthorRole } from "../../../core/records/signal.ts";
import { pullState, type SourcePull } from "../../../core/records/source-pull.ts";
import { parseNamedByPull } from "../../forges/closing-words.ts";
import { isRecord, type RawRecord, RowFault, toRecord, toRecords } from "../entry.ts";
import { findField } from "./fields.ts";
import type { ItemResult, Shape, ShapeContext } from "./shape.ts";
import { readDateField, toName, toNames, toShortText, toText, withoutUndefined } from "./values.ts";
import { readCount, readVotes } from "./votes.ts";

/** An issue or a pull request, on the web or in the API, on any host. */
const ADDRESS = /^https?:\/\/[^/]+\/(?:api\/v3\/)?(?:repos\/)?([\w.-]+\/[\w.-]+)\/(issues|pulls?)\/(\d+)/;
const STAFF = new Set(["OWNER", "MEMBER", "COLLABORATOR"]);
const PULL_REQUEST_KEYS = [
  "pull_request",
  "pull_request_url",
  "headRefName",
  "baseRefName",
  "isDraft",
  "mergedAt",
  "closingIssuesReferences",
];
/** The keys that gh shares with plain rows. Any other key of a plain row shows that gh did not write the record. */
const GH_KEYS = new Set(
  "id number title body author state url createdAt updatedAt labels comments reactions".split(" "),
);
const PULL_REQUEST = { skipped: "a pull request, or a comment on one" };

interface IssueLocation {
  scope: string;
  number: string | undefined;
  isPullRequest: boolean;
}

/** An issue from the REST API or from `gh issue list --json`, which nests the comments. */
export const githubIssue: Shape = {
  matches(record) {
    if ("source" in record || "source_id" in record) return false;
    const hasNumber = Number.isInteger(record.number);
    if (hasNumber && ("repository_url" in record || matchAddress(record))) return true;
    const hasAddress = toText(record.url).startsWith("https://github.com/") && matchAddress(record) !== undefined;
    if (!hasAddress && !(hasNumber && ("title" in record || "body" in record || "comments" in record))) return false;
    return Object.keys(record).every((key) => GH_KEYS.has(key) || key === "issueType" || !findField(key));
  },

  read(record, context) {
    const place = locateIssue(record, context);
    const state = toShortText(record.state)?.toLowerCase();
    const source_state = state === "open" || state === "closed" ? state : undefined;
    const own = { source_id: place.number, source_state, labels: readLabels(record) } as const;
    const readComment = (comment: RawRecord): ItemResult =>
      readIssueOrComment(comment, place, context, { source_id: commentId(comment), source_state });
    const first = place.isPullRequest
      ? { ...PULL_REQUEST, pull: readPull(record, place, context) }
      : readIssueOrComment(record, place, context, own);
    return [first, ...toRecords(record.comments).map(readComment)];
  },
};

/** A comment from the REST API. A pull request has an `issue_url` too, but it also has a number. */
export const githubComment: Shape = {
  matches: (record) =>
    "body" in record &&
    !Number.isInteger(record.number) &&
    ADDRESS.test(toText(record.issue_url ?? record.pull_request_url)),
  read: (record, context) => [
    readIssueOrComment(record, locateIssue(record, context), context, { source_id: commentId(record) }),
  ],
};

/** What `gh api` or curl saves when a request fails. Its `message` is nobody's feedback. */
export const githubError: Shape = {
  matches: (record) => "message" in record && "documentation_url" in record,
  read() {
    throw new RowFault("this is an error from GitHub, not an issue; check the repository and token, and export again");
  },
};

function readIssueOrComment(
  record: RawRecord,
  place: IssueLocation,
  context: ShapeContext,
  own: Partial<FeedbackItem>,
): ItemResult {
  if (place.isPullRequest) return PULL_REQUEST;
  const title = toText(record.title).trim();
  const body = toText(record.body);
  if (title === "" && body.trim() === "") return { skipped: "no text" };
  const user = record.user ?? record.author;
  return withoutUndefined({
    source: "github",
    source_scope: place.scope,
    source_url: toShortText(record.html_url ?? record.url),
    thread: place.number,
    created_at: readDateField(record.created_at ?? record.createdAt, "created_at", context),
    source_updated_at: readDateField(record.updated_at ?? record.updatedAt, "updated_at", context),
    title,
    body,
    author: toLogin(user),
    author_role: authorRole(user, toShortText(record.author_association ?? record.authorAssociation)),
    votes: readCount(record.upvoteCount) ?? readVotes(record.reactions ?? record.reactionGroups),
    ...own,
  });
}

/** An issue's type, such as Bug, has taken the place of a label in many projects. */
function readLabels(record: RawRecord): string[] | undefined {
  const labels = toNames(record.labels);
  const type = toShortText(toRecord(record.type ?? record.issueType).name);
  return type ? [...(labels ?? []), `type: ${type}`] : labels;
}

/** Undefined unless the record gives its number and its state. */
function readPull(record: RawRecord, { scope, number }: IssueLocation, context: ShapeContext): SourcePull | undefined {
  const state = toShortText(record.state)?.toLowerCase();
  if (!state || !/^\d{1,9}$/.test(number ?? "")) return undefined;
  const marks = { ...toRecord(record.pull_request), ...record };
  const isMerged = state === "merged" || Boolean(marks.merged_at ?? marks.mergedAt ?? marks.merged);
  // gh can list the issues that someone linked by hand.
  const linked = toRecords(record.closingIssuesReferences).flatMap((reference) => {
    const named = locateIssue(reference, { ...context, scope });
    return named.number ? { scope: named.scope, issue: named.number } : [];
  });
  const { closes, refers } = parseNamedByPull(toText(record.title), toText(record.body), scope);
  return {
    source: "github",
    source_scope: scope,
    number: Number(number),
    url: toShortText(record.html_url ?? record.url) ?? null,
    author: toLogin(record.user ?? record.author) ?? UNKNOWN,
    state: pullState({ open: state === "open", merged: isMerged, draft: Boolean(marks.draft ?? marks.isDraft) }),
    source_updated_at: readDateField(record.updated_at ?? record.updatedAt, "updated_at", context) ?? null,
    closes: [...closes, ...linked],
    refers,
  };
}

/** gh writes "app/name" for the account that the API calls "name[bot]". */
function toLogin(user: unknown): string | undefined {
  return toName(user)?.replace(/^app\/(.+)/, "$1[bot]");
}

function matchAddress(record: RawRecord): RegExpExecArray | undefined {
  for (const key of ["html_url", "issue_url", "pull_request_url", "url"]) {
    const address = ADDRESS.exec(toText(record[key]));
    if (address) return address;
  }
  return undefined;
}

function locateIssue(record: RawRecord, context: ShapeContext): IssueLocation {
  const comment: unknown = Array.isArray(record.comments) ? record.comments[0] : undefined;
  const [, repository, section = "", number] = matchAddress(record) ?? matchAddress(toRecord(comment)) ?? [];
  const named = repository ?? /\/repos\/([^/]+\/[^/]+)$/.exec(toText(record.repository_url))?.[1];
  return {
    scope: (named ?? context.scope).toLowerCase(),
    number: toShortText(record.number) ?? number,
    isPullRequest: section.startsWith("pull") || PULL_REQUEST_KEYS.some((key) => (record[key] ?? null) !== null),
  };
}

/** gh gives a node id, so the number that the API uses is taken from the link. */
function commentId(comment: RawRecord): string | undefined {
  const id = /#issuecomment-(\d+)$/.exec(toText(comment.html_url ?? comment.url))?.[1] ?? toShortText(comment.id);
  return id && `comment-${id}`;
}

function authorRole(user: unknown, association: string | undefined): AuthorRole | undefined {
  // gh also marks a deleted account as a bot, with the login "app/".
  const login = toName(user) ?? "";
  const isMarked = isRecord(user) && (user.type === "Bot" || user.is_bot === true) && login !== "app/";
  if (isMarked || login.endsWith("[bot]") || login === "github-actions") return "bot";
  if (association === undefined) return undefined;
  return STAFF.has(association.toUpperCase()) ? "staff" : "reporter";
}
