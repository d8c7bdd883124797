import type { LinkedFinding } from "../../../core/records/lesson-review.ts";

/** Their `faulty` is the commit that went wrong. In other findings it may be just the commit before a fix. */
const BLAMING = new Set(["revert", "fix_of_fix", "incident", "rollback", "reopened"]);

/** Leaves out the examples of work done right that `known` shows to have been redone since. */
export function withoutSpoiltExamples(
  findings: readonly LinkedFinding[],
  known: readonly LinkedFinding[] = findings,
): LinkedFinding[] {
  const blamed = new Set(known.flatMap(({ pattern, faulty }) => (faulty && BLAMING.has(pattern) ? faulty : [])));
  return findings.filter(({ kind, fix }) => kind !== "done_right" || !blamed.has(fix ?? ""));
}
