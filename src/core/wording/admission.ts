/** What a person answers to admit a case or approve a baseline. */
export const ADMISSION_QUESTIONS = {
  real: "Does it happen to users, or is it promised to them?",
  new: "What does it show that no other case does?",
  decidable: "What tells a pass from a failure?",
  priority: "How important is it, from P0 to P3?",
} as const;
