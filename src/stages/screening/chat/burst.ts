import type { Signal } from "../../../core/records/signal.ts";
import type { Screening } from "../../../store/signals/screening.ts";
import { type Classifier, type Given, screen } from "../classifier/screen.ts";

/** Screens a message as part of all that its author wrote in one breath. A greeting among the parts stays a greeting. */
export function screenInBurst(
  classifier: Classifier,
  signal: Signal,
  given: Given,
  burst: string | undefined,
): Screening {
  const alone = screen(classifier, signal, given);
  if (burst === undefined || alone.relevance === "irrelevant") return alone;
  const whole = screen(classifier, { ...signal, verbatim_excerpt: burst }, given);
  if (whole.relevance === "irrelevant" || (alone.critical && !whole.critical)) return alone;
  // The words and links of the other parts stay with them, so that erasing one erases them.
  return { ...whole, inferred_problem: alone.inferred_problem, evidence: alone.evidence };
}
