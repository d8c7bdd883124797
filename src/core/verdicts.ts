/**
 * - `pass`: all evidence was seen, and it holds.
 * - `fail`: the claim was checked and is false.
 * - `unobserved`: evidence is missing or unsteady.
 * - `blocked`: it could not run, or needs a person.
 */
export const VERDICTS = ["pass", "unobserved", "blocked", "fail"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** `fail` outranks `blocked`, which outranks `unobserved`. With nothing against it, the verdict is `pass`. */
export function weakest(verdicts: readonly Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? "pass";
}
