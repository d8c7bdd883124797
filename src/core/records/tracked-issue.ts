import type { Signal } from "./signal.ts";

/** An issue of a repository on a forge. */
export type IssueKey = Pick<Signal, "source" | "source_scope"> & { number: number };

/**
 * `adding` and `removing` are stored before the request, so that a crash is not taken for a person's change. A label
 * that a person took off is `declined`.
 */
export type LabelState = "adding" | "added" | "removing" | "declined";

/** What Hearsay has done to an issue. */
export interface TrackedIssue extends IssueKey {
  /** If Hearsay opened the issue, the outbox item that asked for it. */
  opened_for: string | null;
  /** The issue of the same repository that a person called its original. It counts while they share a problem. */
  duplicate_of: number | null;
  /** A digest of what it was last made to show, how often that has changed, and when. */
  shown: string | null;
  updates: number;
  updated_at: string | null;
  /** Hearsay's labels, by name. One that the issue already had is a person's, and is not listed. */
  labels: Record<string, LabelState>;
  /** Null unless Hearsay closed it. It is `kept_open` once a person has reopened it, and is never closed again. */
  closure: "closing" | "closed" | "reopening" | "kept_open" | null;
  /** Why the last update could not be made. */
  obstacle: "locked" | "gone" | null;
}

/** Whether the issue, if it is closed, was closed by Hearsay. */
export function isOwnClosing({ closure }: Pick<TrackedIssue, "closure">): boolean {
  return closure !== null && closure !== "kept_open";
}

/** The names of the labels that are on the issue because Hearsay put them there. */
export function ownLabels({ labels }: Pick<TrackedIssue, "labels">): string[] {
  return Object.keys(labels).filter((name) => labels[name] !== "declined");
}
