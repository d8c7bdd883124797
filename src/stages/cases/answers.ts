import type { Answers } from "../../core/cases/candidate.ts";
import { invalid } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import { ADMISSION_QUESTIONS } from "../../core/wording/admission.ts";
import type { Store } from "../../store/store.ts";

/** Who is deciding about a case or a baseline, where and when. `store` is undefined in a project that has none yet. */
export interface DecisionContext {
  root: string;
  store: Store | undefined;
  by: string;
  /** Today, in the project's time zone. */
  on: string;
}

export type CasePlace = Pick<DecisionContext, "root" | "store">;

type Question = keyof typeof ADMISSION_QUESTIONS;

export function requireFourAnswers(answers: Answers): Required<Pick<Answers, Question>> {
  const { real, decidable, priority } = answers;
  if (real && answers.new && decidable && priority) return { real, new: answers.new, decidable, priority };
  const missing = (Object.keys(ADMISSION_QUESTIONS) as Question[]).filter((question) => !answers[question]);
  throw invalid(
    "missing_answer",
    `Admitting a case takes an answer in ${listOf(missing.map((question) => `\`${question}\``))}. Nothing was changed.`,
    missing.map((question) => `\`${question}\`: ${ADMISSION_QUESTIONS[question]}`).join(" "),
    { field: missing[0] },
  );
}

export function requireRejectionReason(answers: Answers): void {
  if (answers.reason ?? answers.real ?? answers.new ?? answers.decidable) return;
  throw invalid(
    "missing_answer",
    "A rejection needs `reason`, or the answer that failed: `real`, `new` or `decidable`.",
    'For example: `new` "export-finishes shows this already".',
    { field: "reason" },
  );
}
