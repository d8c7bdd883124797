import type { ErrorKind } from "../core/errors.ts";
import type { Verdict } from "../core/verdicts.ts";

export const EXIT = { done: 0, failed: 1, badInput: 2, blocked: 3, partial: 4, interrupted: 130 } as const;

export const EXIT_FOR_VERDICT: Record<Verdict, number> = {
  pass: EXIT.done,
  fail: EXIT.failed,
  blocked: EXIT.blocked,
  unobserved: EXIT.blocked,
};

export const EXIT_FOR_ERROR: Record<ErrorKind, number> = {
  invalid: EXIT.badInput,
  not_found: EXIT.badInput,
  refused: EXIT.failed,
  forbidden: EXIT.failed,
  blocked: EXIT.blocked,
  // Not 1: a crash must not be read as the verdict `fail`.
  broken: EXIT.blocked,
};
