import type { LinkedFinding } from "../../../core/records/lesson-review.ts";

/** In these patterns, `faulty` is the commit that went wrong. In others it may be just the commit before a fix. */
const BLAMING_PATTERNS = new Set(["revert", "fix_of_fix", "incident", "rollback", "reopened"]);

/** Leaves out each `done_right` finding whose commit was later reverted, fixed again or blamed in an incident. */
export function withoutBlamedExamples(
  findings: readonly LinkedFinding[],
  known: readonly LinkedFinding[] = findings,
): LinkedFinding[] {
  const blamed = new Set(
    known.flatMap(({ pattern, faulty }) => (faulty && BLAMING_PATTERNS.has(pattern) ? faulty : [])),
  );
  return findings.filter(({ kind, fix }) => kind !== "done_right" || !blamed.has(fix ?? ""));
}
