import type { ForgeKind } from "../config/sources/index.ts";
import type { Diagnosis } from "../records/diagnosis.ts";
import type { Visibility } from "../records/signal.ts";
import type { Finding } from "../records/task.ts";
import type { Contributions } from "./contributions.ts";

/** A pull request as the forge shows it now. */
export interface Pull extends PullText {
  number: number;
  url: string;
  state: "open" | "closed" | "merged";
  author: string;
  head: string;
  /** The branch that it is to be merged into. */
  base: string;
  /** The commit that it put on that branch, once it is merged. */
  landed: string | undefined;
}

export interface PullText {
  title: string;
  body: string;
}

export interface CheckResult {
  name: string;
  state: "passed" | "failed" | "skipped" | "pending";
  /** Set where the check ran and found a fault, and not where it was cancelled. */
  fault?: {
    /** A new run of the check has a new id. */
    id: string;
    /** Undefined if it ran on a fork's behalf. */
    read(): Promise<CheckFault | undefined>;
  };
}

export interface CheckFault {
  /** The person who posted it. Undefined for the forge's own CI and for an installed app. */
  postedBy?: string;
  /** Its summary, annotations and the end of its log. They may hold secrets. */
  findings: Finding[];
}

/** A review that was submitted. */
export interface PullReview {
  id: string;
  by: string;
  /** Where the forge shows it. */
  email: string | undefined;
  /** GitHub does not say what a dismissed review's verdict was. */
  verdict: "approve" | "request_changes" | "comment" | "unknown";
  /** It is its author's latest verdict, and nobody has dismissed it. */
  isCurrent: boolean;
  /** The commit that it was given on. Undefined if the forge has lost that, or calls it stale. */
  head: string | undefined;
  text: string;
  submitted_at: string | undefined;
}

/** A comment on a line or a file, by the author of the review that it is part of. */
export interface LineComment extends Finding {
  review: string;
  /** The line is in the code as it was before the patch. */
  isOnOldSide: boolean;
  isOutdated: boolean;
}

/** With `everyCheck`, checks are listed even if none is required. With `skipRules`, none is taken to be required. */
export interface CheckOptions {
  everyCheck?: boolean;
  skipRules?: boolean;
}

/** What people and CI have said of a pull request's head. */
export interface ReviewsAndChecks {
  /** Oldest first. */
  reviews: PullReview[];
  /** The checks that the target's protection requires. Gitea allows patterns. */
  required: string[];
  /** It may be left empty when none is required. */
  checks: CheckResult[];
  /** Set when the token may not list all the checks. `heldAs` is the forge's word for why it would not merge. */
  hidden?: { heldAs: string | undefined };
}

/** `accepted` does not mean merged, since the request may wait in a queue. Read the pull request again to know. */
export type MergeAnswer = { accepted: true } | { accepted: false; reason: string };

/** A pull request that was merged into the target. */
export interface MergedPull {
  number: number;
  url: string;
  author: string;
  merged_at: string;
  /** The target just before the merge. */
  before: string;
  landed: string;
  /** The numbers of this repository's issues that it closes. */
  closes: number[];
}

/** Where a project's target branch, releases and pull requests live. Nothing is contacted until a method is called. */
export interface Forge {
  kind: ForgeKind;
  /** `owner/name` */
  repo: string;
  /** False when the token is known not to be allowed to push. It changes nothing. */
  mayPush(): Promise<boolean>;
  /** What else would keep a pull request from being opened or merged. It changes nothing. */
  examine?(): Promise<Diagnosis[]>;
  /** Who can read the repository now. */
  visibility(): Promise<Visibility>;
  /** The address for git, and the value of the Authorization header that it takes. */
  gitAccess(): Promise<{ url: string; authorization: string }>;
  /** The latest pull request from this branch of the repository itself, in any state. None is older than `since`. */
  findPull(branch: string, since: string): Promise<Pull | undefined>;
  readPull(number: number): Promise<Pull>;
  openPull(branch: string, text: PullText): Promise<Pull>;
  editPull(number: number, changes: Partial<PullText> & { state?: "closed" }): Promise<void>;
  reviewsAndChecks(pull: Pull, options?: CheckOptions): Promise<ReviewsAndChecks>;
  lineComments(pull: Pull, reviews: readonly PullReview[]): Promise<LineComment[]>;
  checksOf(commit: string): Promise<CheckResult[]>;
  /** The account that the commit's author address belongs to, if the forge knows both. */
  authorOf(commit: string): Promise<string | undefined>;
  /** Merges only while the head is still `pull.head`. `message` is for a squash or a merge commit, and no queue takes it. */
  mergePull(pull: Pull, message: PullText): Promise<MergeAnswer>;
  /** Those merged at `since` or later, oldest first. Their commits are in the repository after the next fetch. */
  mergedPulls(since: string): Promise<MergedPull[]>;
  contributions: Contributions;
}

/** A git remote's address, without any login. For `git@host:sub/owner/name.git`, `prefix` is `/sub`. */
export interface RemoteAddress {
  hostname: string;
  /** Where a browser would reach the host, such as `https://host`. */
  origin: string;
  prefix: string;
  /** `owner/name` */
  repo: string;
}

/** The entry under `sources` that `hearsay init` suggests for a git remote. */
export interface DetectedSource {
  entry: Record<string, string>;
  /** False when the host's name does not prove which software it runs. */
  isCertain: boolean;
}
