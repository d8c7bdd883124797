import { z } from "zod";
import type { State } from "../lifecycle.ts";
import { Duration } from "../time/duration.ts";
import { type GivenLesson, GivenLessons, Instant } from "./common.ts";
import type { Judgement, Proof } from "./evidence.ts";

export const Platform = z.enum(["any", "linux", "macos", "windows"]);
export type Platform = z.infer<typeof Platform>;

/** What a task must achieve, and within which bounds. It never changes; a new decision makes a new task. */
export const Contract = z.object({
  kind: z.enum(["bug", "feature"]),
  /** In the triager's words, never a reporter's: it may become the commit's subject. */
  goal: z.string(),
  acceptance: z.array(z.string()).min(1),
  /** What is out of scope: path globs, or plain words for the worker and reviewer. */
  exclusions: z.array(z.string()),
  environment: z.object({ platform: Platform, notes: z.string() }),
  /** The target's head at acceptance. Each attempt starts from the target as it then is. */
  base_revision: z.string().nullable(),
  /** `attempts` counts over all of the problem's tasks, so that accepting the problem again gives no more. */
  budget: z.object({ attempts: z.int(), deadline: Duration }),
  rollback: z.string(),
  /**
   * Set where it was accepted under the `triage` limits: by the triager in `by`, or else by a model whose decision no
   * person read. With `paths`, a patch may change nothing else.
   */
  delegated: z.object({ paths: z.array(z.string()).optional(), by: z.string().optional() }).optional(),
});
export type Contract = z.infer<typeof Contract>;

export interface Task {
  task_id: string;
  cluster_id: string;
  decision_id: string;
  contract: Contract;
  /** The cluster's status while the task is open, and afterwards the one that ended it. */
  status: State;
  /** Who let the agents start, where `autonomy.work` is `ask`. */
  started_by: string | null;
  /** The commit that put the fix on the target. */
  landed: string | null;
  /** The tag nominated as the release that has the fix. */
  release: string | null;
  /** Where that tag was when Hearsay nominated or tested it. */
  release_commit: string | null;
  created_at: string;
  ended_at: string | null;
}

/** What a worker says of its own attempt. It informs the reviewer and proves nothing. */
export const WorkerReport = z.object({
  outcome: z.enum(["done", "cannot_reproduce", "gave_up"]),
  hypothesis: z.string(),
  /** For the commit and the pull request. Without it, the summary's first sentence is used. */
  subject: z.string().optional(),
  summary: z.string(),
  risks: z.array(z.string()),
  recommendation: z.string().nullable(),
});
export type WorkerReport = z.infer<typeof WorkerReport>;

export interface Attempt {
  attempt_id: string;
  task_id: string;
  cluster_id: string;
  /** Counted over all of the problem's tasks. */
  number: number;
  worker: string;
  /** A person's clone, which Hearsay never removes. An agent's is disposable and not recorded. */
  workspace: string | null;
  /** Its patch came as a diff, or its workspace holds an earlier patch that did. */
  from_diff?: boolean;
  /** The fencing token of the lease under which it began. */
  lease_token: number;
  /**
   * `running` until a patch is `submitted`. The proof then makes it `proven`, `failed`, or `blocked` until a person
   * acts. A review can still make it `failed`.
   */
  status: "running" | "submitted" | "blocked" | "proven" | "failed";
  /** Why it failed, in words meant for the next attempt. */
  failure: string | null;
  base: string;
  head: string | null;
  report: WorkerReport | null;
  proof: Proof | null;
  /** The files that its patch changes. */
  files: string[];
  lessons?: GivenLesson[] | null;
  started_at: string;
  ended_at: string | null;
}

export const Finding = z.object({ message: z.string(), file: z.string().optional(), line: z.int().optional() });
export type Finding = z.infer<typeof Finding>;

export const ReviewReport = z.object({
  verdict: z.enum(["approve", "request_changes"]),
  findings: z.array(Finding),
  risks: z.array(z.string()),
  recommendation: z.string().nullable(),
});
export type ReviewReport = z.infer<typeof ReviewReport>;

/** A review counts only while the head, the contract and the policy are the ones that it names. */
export const Review = z.object({
  review_id: z.string(),
  task_id: z.string(),
  attempt_id: z.string(),
  head: z.string(),
  contract_digest: z.string(),
  policy_digest: z.string(),
  reviewer: z.string(),
  report: ReviewReport,
  lessons: GivenLessons,
  reviewed_at: Instant,
  /** Set for what was read on the pull request: the forge's id of the review, or of the failed check. */
  forge_id: z.string().nullable(),
  /** When an approval on the pull request was seen to be dismissed or taken back. */
  withdrawn_at: Instant.nullable(),
});
export type Review = z.infer<typeof Review>;

/** The checks on an attempt's head merged with one commit of the target. */
export interface TrialMerge {
  attempt_id: string;
  target: string;
  policy_digest: string;
  judgement: Judgement;
  checked_at: string;
}

/** What a run used. Null means unknown, and is never counted as zero. */
export const Usage = z.object({
  cost_usd: z.number().nullable(),
  input_tokens: z.int().nullable(),
  output_tokens: z.int().nullable(),
});
export type Usage = z.infer<typeof Usage>;

export const UNKNOWN_USAGE: Usage = { cost_usd: null, input_tokens: null, output_tokens: null };

/** One start of an agent. It is stored before the start, and budgets add these up. */
export interface AgentRun extends Usage {
  run_id: string;
  task_id: string;
  cluster_id: string;
  role: "worker" | "reviewer";
  agent: string;
  sandbox: string;
  /** Null while it runs, and for ever if Hearsay crashed meanwhile. */
  stop: "answered" | "failed" | "quota" | "unavailable" | null;
  reserved_usd: number;
  lessons?: GivenLesson[] | null;
  started_at: string;
  log: string;
}
