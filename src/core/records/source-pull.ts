import type { Signal, Visibility } from "./signal.ts";

/** A pull request that anyone opened at a source. It is no report, and none of its text is kept. */
export interface SourcePull extends Pick<Signal, "source" | "source_scope" | "author" | "source_updated_at"> {
  number: number;
  url: string | null;
  state: "open" | "draft" | "merged" | "closed";
  /** Left out, it keeps the one that it has, or else is private. */
  visibility?: Visibility | undefined;
  /** The issues that it says it closes, each by its `source_scope` and `source_id`. */
  closes: Array<{ scope: string; issue: string }>;
  /** Those that it only works on, as in "Refs #12". They count only where contributions are followed. */
  refers?: SourcePull["closes"];
}

/** A pull request as it is stored. `issues` are those that it closes and, if it is followed, those that it refers to. */
export interface StoredPull extends Omit<SourcePull, "closes" | "refers"> {
  issues: SourcePull["closes"];
}

export function pullState(is: { open: boolean; merged: boolean; draft: boolean }): SourcePull["state"] {
  if (is.open) return is.draft ? "draft" : "open";
  return is.merged ? "merged" : "closed";
}

export const OPEN_STATES: ReadonlyArray<SourcePull["state"]> = ["open", "draft"];

/** "#12", or "!12" as GitLab writes it. */
export function pullName({ source, number }: Pick<SourcePull, "source" | "number">): string {
  return `${source === "gitlab" ? "!" : "#"}${number}`;
}
