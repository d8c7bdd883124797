// The package's published types. Only core/ is imported, so that the build need not read the rest to write them.
import type { PlanRun } from "../core/cases/plan.ts";
import type { Forge as ForgePort } from "../core/ports/forge.ts";
import type { Proof } from "../core/records/evidence.ts";
import type { WAIVABLE } from "../core/waivers.ts";

export type { CaseResult, PlanRun, PlanVerdict } from "../core/cases/plan.ts";
export { type ErrorKind, HearsayError } from "../core/errors.ts";
export type { Agent, AgentProgram, AgentRequest, AgentResult } from "../core/ports/agent.ts";
export type { Delivery as ReplyDelivery, ReplyChannel } from "../core/ports/channel.ts";
export type { Embedder } from "../core/ports/embedder.ts";
export type { FeedbackItem, FeedbackRow } from "../core/ports/feedback.ts";
export type {
  CheckResult,
  MergeAnswer,
  MergedPull,
  Pull,
  PullText,
  ReviewsAndChecks as Scrutiny,
} from "../core/ports/forge.ts";
export type { Model, ModelRequest, ModelResult } from "../core/ports/model.ts";
export type { Delivery as WebhookDelivery, Memory, Receipt, Source, SourceEvent } from "../core/ports/source.ts";
export type { Check, Proof, ProvenTest } from "../core/records/evidence.ts";
export type { OutboxItem } from "../core/records/outbox.ts";
export type { Signal } from "../core/records/signal.ts";
export type { Verdict } from "../core/verdicts.ts";

/** The published type keeps the name `scrutiny` for what the source calls `reviewsAndChecks`. */
export type Forge = Omit<ForgePort, "reviewsAndChecks"> & { scrutiny: ForgePort["reviewsAndChecks"] };

export interface CallOptions {
  /** A folder in the repository. Left out, the current one. */
  cwd?: string;
  /** Read in place of hearsay.yaml. */
  config?: string;
  /** Aborting it ends the processes that the call started, and rejects with its reason. */
  signal?: AbortSignal;
  onProgress?(progress: { message: string; done?: number; total?: number }): void;
}

export interface ProveOptions extends CallOptions {
  /** The commit or branch that the patch starts from. */
  base: string;
  /** Left out, HEAD. */
  head?: string;
  /** The patch adds something, so its test may fail on the base for lack of it. */
  feature?: boolean;
  /** False: the patch claims no fix, so only check that nothing broke. */
  fix?: boolean;
  /** Codes of `blocked` reasons that an owner agrees to. The proof goes on past them, and keeps its verdict. */
  waive?: Array<(typeof WAIVABLE)[number]>;
  /** Why, with `waive`. */
  reason?: string;
  /** False: reuse nothing from earlier proofs. */
  cache?: boolean;
}

/** Give one of `all`, `base` and `case`. */
export interface VerifyOptions extends CallOptions {
  all?: boolean;
  /** The cases that the change since this commit needs. */
  base?: string;
  /** Ids of cases. */
  case?: string[];
  /** Run the named cases even if nobody has admitted them. */
  draft?: boolean;
  mode?: "gate" | "report";
  /** Cases at a time. */
  jobs?: number;
  /** Run each case this often, to find flaky ones. */
  repeat?: number;
}

/** Does the patch's test fail without it and pass with it, while nothing else breaks? Any verdict resolves. */
export declare function prove(options: ProveOptions): Promise<Proof & { notes: string[] }>;

/** Runs end-to-end cases from hearsay/cases on the working tree. Any verdict resolves. */
export declare function verify(options: VerifyOptions): Promise<PlanRun>;
