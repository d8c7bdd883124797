import { z } from "zod";
import { MOST_ATTEMPTS } from "../../core/config/config.ts";
import { Choice } from "../../core/records/decision.ts";
import { Contract, Platform } from "../../core/records/task.ts";
import { Duration } from "../../core/time/duration.ts";
import { decide } from "../../stages/triage/decide.ts";
import { Count, ProblemTag, projectOperation, Text, Texts } from "../operation.ts";

/** What brings a problem that was set aside back to the inbox. */
export const REVIEW_TRIGGER = {
  review_on: z.iso.date("expected a date such as 2027-01-31").optional(),
  review_at_people: Count.optional(),
  review_at_release: Text.max(200).optional(),
  review_when: Text.optional(),
};

export const triage = projectOperation({
  permission: "decide",
  remote: { subjects: { cluster_id: "problem" } },
  input: z.strictObject({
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

    acceptance: Texts,
    exclude: Texts,
    kind: Contract.shape.kind.optional(),
    goal: Text.optional(),
    platform: Platform.default("any"),
    environment: Text.optional(),
    attempts: Count.max(MOST_ATTEMPTS, `expected at most ${MOST_ATTEMPTS}`).optional(),
    deadline: Duration.optional(),
    rollback: Text.optional(),
  }),
  run: (input, project, actor) => decide(project, actor, input),
});
