import { z } from "zod";
import type { State } from "../lifecycle.ts";
import { GivenLessons, Instant } from "./common.ts";
import { Environment, Reproduction } from "./signal.ts";

export const Choice = z.enum(["accept", "investigate", "defer", "reject", "escalate"]);
export type Choice = z.infer<typeof Choice>;

export const STATE_AFTER: Record<Choice, State> = {
  accept: "accepted",
  investigate: "needs_evidence",
  defer: "deferred",
  reject: "rejected",
  escalate: "escalated",
};

/** What brings a problem back to the inbox: a date, more reporters, a release, or a condition that a person watches. */
export const ReviewTrigger = z.object({
  on: z.iso.date().optional(),
  people: z.int().optional(),
  /** A tag or a version; or `next`, which is any release above `after_release`. */
  release: z.string().optional(),
  after_release: z.string().optional(),
  condition: z.string().optional(),
});
export type ReviewTrigger = z.infer<typeof ReviewTrigger>;

/** The grounds of a decision. What was said, what was reproduced and what was inferred stay apart. */
export const Assessment = z.object({
  /** The signals that it rests on. Their text is not copied, so that erasing a signal erases it here too. */
  statements: z.array(z.object({ signal_id: z.string(), revision: z.int() })),
  reproduced_behaviour: z.array(z.string()),
  inferences: z.array(z.string()),
  product_fit: z.string(),
  impact: z.string(),
  alternatives: z.array(z.string()),
  evidence_gaps: z.array(z.string()),
  risk: z.string(),
  cost: z.string(),
  source_links: z.array(z.string()),
  bug: z.object({ environments: z.array(Environment), reproduction: Reproduction, steps: z.string() }).nullable(),
  feature: z.object({ user_outcome: z.string(), smallest_experiment: z.string(), stop_when: z.string() }).nullable(),
  /** Why it is rejected or deferred, in words for its reporters. Unlike `reason`, the problem's issues show it. */
  tell_reporter: z.string().optional(),
  /** Set where a model wrote the decision. */
  drafted: z.object({ model: z.string(), proposal_id: z.string() }).optional(),
  /** Set where it counts towards `triage.daily`. A drafted decision does not, since its proposal has counted. */
  counted: z.literal(true).optional(),
});
export type Assessment = z.infer<typeof Assessment>;

export const Decision = z.object({
  decision_id: z.string(),
  cluster_id: z.string(),
  decision: Choice,
  reason: z.string(),
  assessment: Assessment,
  review_trigger: ReviewTrigger,
  lessons: GivenLessons,
  /** Who answers for it: the person who decided, or the one to whom it is escalated. */
  owner: z.string(),
  decided_by: z.string(),
  decided_at: Instant,
});
export type Decision = z.infer<typeof Decision>;
