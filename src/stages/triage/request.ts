import { z } from "zod";
import { MOST_ATTEMPTS } from "../../core/config/config.ts";
import { Count, ProblemTag, Text, Texts } from "../../core/parse/fields.ts";
import { type Assessment, Choice, type Decision } from "../../core/records/decision.ts";
import { Contract, Platform } from "../../core/records/task.ts";
import { Duration } from "../../core/time/duration.ts";

/** What brings a problem that was set aside back to the inbox. */
export const REVIEW_TRIGGER = {
  review_on: z.iso.date("expected a date such as 2027-01-31").optional(),
  review_at_people: Count.optional(),
  review_at_release: Text.max(200).optional(),
  review_when: Text.optional(),
};

/** What a triager says. Whatever is left out gets a default, or is recorded as unknown. */
export const TriageRequest = z.strictObject({
  cluster_id: Text,
  decision: Choice,
  reason: Text,
  seen: ProblemTag.optional(),

  reproduced: Texts,
  inference: Texts,
  alternative: Texts,
  gap: Texts,
  product_fit: Text.optional(),
  impact: Text.optional(),
  risk: Text.optional(),
  cost: Text.optional(),
  steps: Text.optional(),
  outcome: Text.optional(),
  experiment: Text.optional(),
  stop_when: Text.optional(),

  ...REVIEW_TRIGGER,
  owner: Text.optional(),
  question: Text.optional(),
  tell_reporter: Text.optional(),

  acceptance: Texts,
  exclude: Texts,
  kind: Contract.shape.kind.optional(),
  goal: Text.optional(),
  platform: Platform.default("any"),
  environment: Text.optional(),
  attempts: Count.max(MOST_ATTEMPTS, `expected at most ${MOST_ATTEMPTS}`).optional(),
  deadline: Duration.optional(),
  rollback: Text.optional(),
});
/** A decision on several problems has the state tag of each in `seen`. */
export type TriageRequest = Omit<z.output<typeof TriageRequest>, "seen"> & {
  seen?: string | string[];
  /** The files of a fix that is merged already, which the decision only records. */
  merged?: readonly string[];
};

/** What code adds to a request that a model wrote. */
export interface Drafting {
  by: NonNullable<Assessment["drafted"]>;
  links: string[];
  lessons: Decision["lessons"];
  delegated?: Contract["delegated"];
}
