import { mayBePerson } from "../../core/roles.ts";
import { isSameRepository, mention } from "./naming.ts";
import type { Issue, Problem } from "./problem.ts";

export interface Original {
  /** As a comment on the duplicate refers to it. */
  name: string;
  /** A person said that they are the same. Otherwise it is grouping's guess, which closes nothing. */
  isConfirmed: boolean;
}

/** The issue of which `issue` is a duplicate, among those that its readers may know of. The original itself has none. */
export function findOriginalIssue(problem: Problem, issue: Issue): Original | undefined {
  const known = problem.issues.filter((other) => other.record.obstacle !== "gone" && mention(issue, other));
  const namedBy = (one: Issue): Issue | undefined =>
    known.find((other) => isSameRepository(one, other) && other.number === one.record.duplicate_of);
  const named = new Set(known.map(namedBy));
  const merged = new Set(problem.merges.flatMap(({ evidence }) => evidence));
  function rank(one: Issue): number {
    if (namedBy(one)) return 3;
    if (merged.has(one.signal_id) && !named.has(one)) return 2;
    return one.historical && !named.has(one) ? 1 : 0;
  }
  const [first] = known.toSorted((one, other) => rank(one) - rank(other));
  const original = namedBy(issue) ?? first;
  // The first issue stays open even if people have called two issues duplicates of each other.
  const name = original && issue !== first && mention(issue, original);
  return name
    ? { name, isConfirmed: namedBy(issue) !== undefined || isMergedByPerson(problem, issue, original) }
    : undefined;
}

/** Undoing a split is a merge too, but only puts back whatever was there. */
function isMergedByPerson({ merges }: Problem, issue: Issue, original: Issue): boolean {
  const union = merges.findLast(
    ({ evidence }) => evidence.includes(issue.signal_id) !== evidence.includes(original.signal_id),
  );
  return union !== undefined && union.undoes === null && mayBePerson(union.actor);
}
