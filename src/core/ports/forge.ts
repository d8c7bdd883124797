import type { ForgeKind } from "../config/sources/index.ts";
import type { Diagnosis } from "../records/diagnosis.ts";
import type { Visibility } from "../records/signal.ts";
import type { Contributions } from "./contributions.ts";

/** A pull request as the forge shows it now. */
export interface Pull {
  number: number;
  url: string;
  state: "open" | "closed" | "merged";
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
}

/** What people and CI have said of a pull request's head. */
export interface ReviewsAndChecks {
  changesRequestedBy: string[];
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
  editPull(number: number, changes: PullText | { state: "closed" }): Promise<void>;
  reviewsAndChecks(pull: Pull): Promise<ReviewsAndChecks>;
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
