import type { Config } from "../config/config.ts";
import { type ForgeScope, forgeScope, isReviewedOnForge } from "../config/forge.ts";
import type { Verdict } from "../verdicts.ts";
import type { Proof } from "./evidence.ts";
import type { SourcePull } from "./source-pull.ts";

/** A person's pull request that Hearsay follows, because it names an issue. From `trust` on, all is about `head`. */
export interface Contribution extends Pick<SourcePull, "source" | "source_scope" | "number" | "state"> {
  head: string;
  /** The branch that it is to be merged into. */
  branch: string;
  from_fork: boolean;
  /** When it last changed, by the forge's clock. */
  updated_at: string;
  /** The issues that it said it closes while it was open, since its author can edit that after the merge. */
  closes: string[];
  /** Its stage when its status and comment were last written. */
  shown: string | null;
  /** Whether it was decided, after its merge, if it is linked without a person. */
  link_tried: boolean;

  /** `writer` if only people with write access put the head there. Null until that is looked up. */
  trust: "writer" | "stranger" | null;
  /** Its `updated_at` when its reviews were last read. */
  examined_at: string | null;
  /** The two forms of a go-ahead: an approving review, and a request for a proof. */
  approved_by: string | null;
  asked_by: string | null;
  /** The merge base with the target. Null until the head may run. */
  base: string | null;
  verdict: Verdict | null;
  proof: Proof | null;
  proven_at: string | null;
}

export type ProofStage = "unread" | "needs_go_ahead" | "proving" | Verdict;

export const PROOF_STAGES: Record<ProofStage, string> = {
  unread: "not read yet",
  needs_go_ahead: "needs a go-ahead",
  proving: "being proven",
  pass: "proven",
  fail: "proof failed",
  blocked: "proof blocked",
  unobserved: "proof inconclusive",
};

type GoAheadFields = Pick<Contribution, "trust" | "approved_by" | "asked_by">;

export function mayRun({ trust, approved_by, asked_by }: GoAheadFields): boolean {
  return trust === "writer" || approved_by !== null || asked_by !== null;
}

export function proofStage(contribution: GoAheadFields & Pick<Contribution, "verdict">): ProofStage {
  if (contribution.verdict) return contribution.verdict;
  if (contribution.trust === null) return "unread";
  return mayRun(contribution) ? "proving" : "needs_go_ahead";
}

/** The repository whose contributions are followed. Undefined unless `forge.review` is `forge`. */
export function contributionScope(config: Config): ForgeScope | undefined {
  return config.forge.kind !== "git" && isReviewedOnForge(config) ? forgeScope(config.forge) : undefined;
}

/** The subject of its steps and its lease. */
export function contributionSubject({ number }: Pick<Contribution, "number">): string {
  return `pull-${number}`;
}

/** An open pull request that addresses a problem. */
export type OpenPull = Pick<SourcePull, "source" | "source_scope" | "number" | "url" | "author" | "state"> & {
  /** The problem's issues that it names. */
  signal_ids: string[];
  /** Null unless Hearsay follows it, under `forge.review: forge`. */
  proof: { head: string; stage: ProofStage; verdict: Verdict | null } | null;
};

/** "draft", or "open, proven". */
export function describePullState({ state, proof }: OpenPull): string {
  return proof ? `${state}, ${PROOF_STAGES[proof.stage]}` : state;
}
