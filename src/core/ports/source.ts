import type { Diagnosis } from "../records/diagnosis.ts";
import type { Signal, Visibility } from "../records/signal.ts";
import type { SourcePull } from "../records/source-pull.ts";
import type { ReplyChannel } from "./channel.ts";
import type { FeedbackItem } from "./feedback.ts";

/** What a source says as it reads. Each event is stored before the next is asked for. */
export type SourceEvent =
  /** Records are committed before `cursors`, so a cursor may only claim what this page or an earlier one holds. */
  | {
      type: "page";
      scope: string;
      items: FeedbackItem[];
      pulls?: SourcePull[];
      deleted?: string[];
      /** After a whole listing, the number of every pull request in it. Any other was deleted. */
      allPulls?: number[] | undefined;
      cursors?: Record<string, unknown>;
    }
  /** Who can read the scope now. Stored signals of the scope are narrowed to it. */
  | { type: "visibility"; scope: string; visibility: Visibility }
  /** The scope was read to its end. A scope that never says so is a gap. */
  | { type: "complete"; scope: string }
  /** It could not be read, or not all of it. The source goes on with its other scopes. */
  | { type: "gap"; scope: string; reason: string; hint: string };

export type KnownItem = Pick<Signal, "source_id" | "thread" | "created_at" | "source_state" | "author_role">;

export type IssueState = Pick<Signal, "source_id" | "source_state" | "labels">;

/** What earlier runs have stored about a source. */
export interface Memory {
  /** A value from `cursors`, as JSON gives it back. Keys belong to the source, so they should name the scope. */
  cursor(key: string): Promise<unknown>;
  /** The scope's stored items that are not deleted: for telling, after a whole listing, which are gone. */
  known(scope: string): Promise<KnownItem[]>;
  /** The `source_id` of each message that Hearsay has posted in the scope. */
  ownPosts(scope: string): Promise<Set<string>>;
  /** Read everything again, to find the edits and deletions that a cursor cannot show. */
  sweep: boolean;
  /** On a first run, and in a sweep, nothing older is wanted. */
  since: string | undefined;
}

/** What a source needs from outside. It is passed in, so that tests can replace it and need not wait. */
export interface Surroundings {
  root: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  sleep(ms: number): Promise<void>;
  /** Why a configured command may not start in `root` at this moment, if so. */
  whyCommandWaits?(command: string): Promise<string | undefined>;
  /** Whether Hearsay labels and closes issues, so that a webhook about that may be an echo of its own write. */
  changesIssues?: boolean;
}

/** A webhook's request as it came, with its headers' names in lower case. */
export interface Delivery {
  headers: Record<string, string | string[] | undefined>;
  body: Uint8Array;
}

/** Whether a webhook had the source's signature, and if so whether it calls for collecting. */
export type Receipt = "unsigned" | "ignored" | "read" | "sweep";

/** A file that came with a post, and may be text. */
export interface AttachedFile {
  name: string;
  /** Capped in size and time. It reaches only the source's own hosts. */
  download(): Promise<Buffer>;
}

/** A place where people write. Nothing is contacted until a method is called. */
export interface Source {
  /** The `source` of its items, such as `github`. */
  source: string;
  /** Its name among the sources of its kind, such as `owner/name`. Cursors are kept under it. */
  name: string;
  /** A service gives out its own ids, but an operator's program may give one to two reports. */
  mayRepeatIds?: boolean;
  /** It may throw, which is a gap in the whole source. Pull requests and Hearsay's own posts are no items. */
  read(memory: Memory): AsyncIterable<SourceEvent>;
  /** One page of the issues that changed since the last `read`, or shortly before it. It takes one request. */
  listChangedIssues?(memory: Memory): Promise<IssueState[]>;
  /** How to answer a signal, if it is this source's and can be answered. */
  channelFor(signal: Signal): ReplyChannel | undefined;
  /** The files that came with a signal, or undefined if it is not this source's. */
  filesOf?(signal: Signal): Promise<AttachedFile[] | undefined>;
  /** Tries the token and each permission that reading and replying need. It posts nothing. */
  examine(): Promise<Diagnosis[]>;
  /** Calls `wake` when there may be news, until the signal aborts. It never moves a cursor. */
  listen?(wake: (news: { sweep: boolean }) => void): Promise<void>;
  /** Checks the signature and the event of a webhook that came to `hearsay serve`. */
  receive?(delivery: Delivery): Promise<Receipt>;
}
