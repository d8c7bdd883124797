import { FORGE_KINDS } from "../config/sources/index.ts";
import type { Signal } from "./signal.ts";

/** An issue of a repository on a forge. */
export type IssueKey = Pick<Signal, "source" | "source_scope"> & { number: number };

/** Undefined for a comment, a discussion, and a post from anywhere but a forge. */
export function issueOf({
  source,
  source_scope,
  source_id,
  thread = source_id,
}: Pick<Signal, "source" | "source_scope" | "source_id"> & { thread?: string | undefined }): IssueKey | undefined {
  const isIssue =
    thread === source_id && FORGE_KINDS.some((kind) => kind === source) && /^[1-9]\d{0,8}$/.test(source_id);
  return isIssue ? { source, source_scope, number: Number(source_id) } : undefined;
}

/**
 * `adding` and `removing` are stored before the request, so that a crash is not taken for a person's change. A label
 * was `found` if a person had put it there first, and is `declined` once a person has taken it off.
 */
type LabelState = "adding" | "added" | "removing" | "found" | "declined";

/** What Hearsay has done to an issue. */
export interface TrackedIssue extends IssueKey {
  /** If Hearsay opened the issue, the outbox item that asked for it. */
  opened_for: string | null;
  /** When Hearsay took the report that it quoted out of such an issue. */
  unquoted_at: string | null;
  /** The issue of the same repository that a person called its original. It counts while they share a problem. */
  duplicate_of: number | null;
  /** A digest of what it shows, or null while that is being written; how many updates it has had; and the last try. */
  shown: string | null;
  updates: number;
  updated_at: string | null;
  /** The labels that Hearsay has wanted on it, by name. */
  labels: Record<string, LabelState>;
  /** Null unless Hearsay closed it. It is `kept_open` once a person has reopened it. */
  closure: "closing" | "closed" | "reopening" | "kept_open" | null;
  /** The fix (a task) or decision for which it was last closed. It takes another to close one that is kept open. */
  closed_for: string | null;
  /** Why the last update could not be made. */
  obstacle: "locked" | "gone" | null;
}

/** The record of an issue that Hearsay has done nothing to. */
export function untouched({ source, source_scope, number }: IssueKey): TrackedIssue {
  const nothing = {
    opened_for: null,
    unquoted_at: null,
    duplicate_of: null,
    shown: null,
    updated_at: null,
    closure: null,
    closed_for: null,
    obstacle: null,
  };
  return { source, source_scope, number, ...nothing, updates: 0, labels: {} };
}

/** Whether the issue, if it is closed, was closed by Hearsay. */
export function isOwnClosing({ closure }: Pick<TrackedIssue, "closure">): boolean {
  return closure !== null && closure !== "kept_open";
}

/** The names of the labels that are on the issue because Hearsay put them there. */
export function ownLabels({ labels }: Pick<TrackedIssue, "labels">): string[] {
  return Object.keys(labels).filter((name) => labels[name] !== "found" && labels[name] !== "declined");
}
