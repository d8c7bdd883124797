import { z } from "zod";
import type { GivenLesson } from "./common.ts";
import { Choice } from "./decision.ts";
import { Contract, Platform } from "./task.ts";

/** From the least to the most. */
export const Risk = z.enum(["low", "medium", "high"]);
export type Risk = z.infer<typeof Risk>;

const Sentence = z.string().min(1).max(1000);
const Sentences = z.array(Sentence).max(12);
const Name = z.string().min(1).max(200);

/** What the triage model answers. Every key is required, since strict structured output allows no other kind. */
export const TriageAnswer = z.object({
  quotes: z
    .array(z.object({ signal_id: Name, text: Sentence }))
    .min(1)
    .max(12),
  links: Sentences,
  reproduced: z.array(z.object({ run: Name, behaviour: Sentence })).max(12),
  inferences: Sentences,
  evidence_gaps: Sentences,
  kind: Contract.shape.kind,
  steps: Sentence.nullable(),
  feature: z.object({ user_outcome: Sentence, smallest_experiment: Sentence, stop_when: Sentence }).nullable(),
  product_fit: Sentence,
  impact: Sentence,
  alternatives: Sentences,
  risk: Risk,
  risk_reason: Sentence,
  cost: Sentence,
  reverses: z.array(Name).max(12),
  reason: Sentence,
  decision: Choice,
  question: Sentence.nullable(),
  review: z.object({ on: Name.nullable(), people: z.int().nullable(), next_release: z.boolean() }),
  contract: z
    .object({
      goal: Name,
      acceptance: Sentences.min(1),
      paths: z.array(Name).max(30),
      exclusions: z.array(Name).max(12),
      platform: Platform,
      environment: Sentence.nullable(),
      attempts: z.int().min(1),
      rollback: Sentence,
    })
    .nullable(),
});
export type TriageAnswer = z.infer<typeof TriageAnswer>;

/** A checked answer, and what code made of it. */
export interface Proposed {
  answer: TriageAnswer;
  /** The model's choice, or `escalate` if that choice was outside its delegated scope. */
  decision: Choice;
  /** Why code turned the model's choice into an escalation. */
  overruled: string[];
  /** To whom an escalation goes, and who answers for a decision that is applied without approval. */
  owner: string;
  /** Why it waits for a person even where `autonomy.accept` is `auto`. */
  held: string[];
}

/** One time that the model was asked about one problem. */
export interface Proposal {
  proposal_id: string;
  cluster_id: string;
  /** `applied` needed no approval. `superseded`: the problem changed, or a report that it read was erased. */
  status: "waiting" | "approved" | "applied" | "dismissed" | "invalid" | "superseded";
  model: string | null;
  cost_usd: number | null;
  /** Null for an invalid answer, and after an erasure. */
  proposed: Proposed | null;
  /** Why it is invalid, or was dismissed. */
  note: string | null;
  lessons: GivenLesson[] | null;
  decision_id: string | null;
  settled_by: string | null;
  created_at: string;
}
