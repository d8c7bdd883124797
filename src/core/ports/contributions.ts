import type { SourcePull } from "../records/source-pull.ts";

/** Anyone's pull request, as the forge shows it now. */
export interface ForgePull extends Pick<SourcePull, "number" | "url" | "author" | "state" | "closes" | "refers"> {
  head: string;
  /** The branch that it is to be merged into. */
  branch: string;
  updated_at: string;
  /** Unset if its head is in the repository itself. A deleted fork has an empty `repo`. */
  fork?: { repo: string; branch: string };
  /** GitHub's lists leave it out. */
  merged_by: string | undefined;
  /** Whether it was read within the second in which it last changed. */
  isFresh?: boolean;
}

export interface Push {
  /** Undefined for a deleted account. */
  by: string | undefined;
  /** By the forge's clock. A commit's own dates are whatever its author chose. */
  at: string;
  head: string;
}

export interface CommitStatus {
  context: string;
  state: "pending" | "success" | "failure" | "error";
  description: string;
  target_url?: string;
}

/** What a forge offers for following other people's pull requests. */
export interface Contributions {
  /** The latest changed, whatever their time, and any more that changed after `since`. Usually one request. */
  list(since: string): Promise<ForgePull[]>;
  /** Undefined if there is none. */
  read(number: number): Promise<ForgePull | undefined>;
  /** Those whose latest verdict approves its present head. Any later review gives it a later `updated_at`. */
  listApprovers(pull: ForgePull): Promise<string[]>;
  /** Oldest first. Empty if the forge does not say, and the latest may be missing for a moment. */
  listPushes(pull: ForgePull): Promise<Push[]>;
  /** Writes nothing if the commit has this status already. */
  setStatus(commit: string, status: CommitStatus): Promise<void>;
}
