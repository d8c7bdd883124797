import type { Lesson } from "../../../core/records/lesson.ts";
import { inScope, isExclusion, withoutExclusions } from "../../../domain/lessons/scope.ts";
import { mergeHistory } from "../proposals/replay.ts";
import { type Advice, adviseNarrowing, adviseRetiring } from "./advice.ts";
import { contradict, eachHasOwnTerm, parseRule, type RuleTerms, similarity } from "./rule-terms.ts";

const ALIKE = 0.6;
const NEARLY_SAME = 0.8;

type Parsed = [Lesson, RuleTerms];

/** Sorts the lesson to keep first: a standard, then one with a check, then one with more dates, then the older. */
function strongestFirst(a: Lesson, b: Lesson): number {
  return (
    Number(b.status === "standard") - Number(a.status === "standard") ||
    Number(b.verification !== null) - Number(a.verification !== null) ||
    b.seen_on.length - a.seen_on.length ||
    (a.seen_on[0] ?? "").localeCompare(b.seen_on[0] ?? "") ||
    a.lesson_id.localeCompare(b.lesson_id)
  );
}

function scopesOverlap(a: Lesson, b: Lesson, files: string[]): boolean {
  if (a.scope.length === 0 || b.scope.length === 0 || a.scope.some((entry) => b.scope.includes(entry))) return true;
  const holds = (lesson: Lesson, file: string): boolean => inScope(lesson, { files: [file] });
  return files.some((file) => holds(a, file) && holds(b, file));
}

function adviseMerging(kept: Lesson, twin: Lesson): Advice {
  const scope = kept.scope.length > 0 && twin.scope.length > 0 ? [...new Set([...kept.scope, ...twin.scope])] : [];
  const merged: Lesson = {
    ...mergeHistory(kept, twin),
    // An exclusion is kept only if both lessons have it.
    scope: scope.filter((entry) => !isExclusion(entry) || [kept, twin].every((each) => each.scope.includes(entry))),
    reason: kept.reason || twin.reason,
    done_right: kept.done_right ?? twin.done_right,
    verification: kept.verification ?? twin.verification,
  };
  const losesCheck = twin.verification && twin.verification !== merged.verification;
  const summary = [
    `Duplicate: ${twin.lesson_id} says what ${kept.lesson_id} says.`,
    `Retire it; ${kept.lesson_id} takes its evidence, dates and scope${losesCheck ? `, but not its check \`${twin.verification}\`` : ""}.`,
  ].join(" ");
  return { kind: "merge", lesson_id: kept.lesson_id, summary, lessons: [merged, { ...twin, status: "retired" }] };
}

function adviseOnConflict(stronger: Lesson, weaker: Lesson, files: string[]): Advice {
  const why = `Conflict: ${weaker.lesson_id} asks for the opposite of ${stronger.lesson_id} in the same scope.`;
  const apart = withoutExclusions(weaker.scope).filter(
    (entry) => !scopesOverlap({ ...weaker, scope: [entry] }, stronger, files),
  );
  if (apart.length === 0)
    return adviseRetiring(weaker, `${why} Retire ${weaker.lesson_id}, which is not the better founded.`);
  const scope = weaker.scope.filter((entry) => isExclusion(entry) || apart.includes(entry));
  return adviseNarrowing(weaker, scope, `${why} Keep ${weaker.lesson_id} to ${apart.join(", ")}.`);
}

function adviseOnPair([a, termsA]: Parsed, [b, termsB]: Parsed, files: string[]): Advice | undefined {
  const alike = similarity(termsA, termsB);
  if (alike < ALIKE) return undefined;
  if (contradict(termsA, termsB)) return scopesOverlap(a, b, files) ? adviseOnConflict(a, b, files) : undefined;
  const sharesCheck = a.verification !== null && a.verification === b.verification;
  const isDuplicate = alike >= NEARLY_SAME || sharesCheck || !eachHasOwnTerm(termsA, termsB);
  return alike === 1 || (isDuplicate && scopesOverlap(a, b, files)) ? adviseMerging(a, b) : undefined;
}

/** Finds lessons that repeat or contradict each other. Each is in one pair at most; the next review finds the rest. */
export function adviseOnPairs(lessons: readonly Lesson[], files: string[]): Advice[] {
  const ranked = lessons.toSorted(strongestFirst).map((lesson): Parsed => [lesson, parseRule(lesson.rule)]);
  const advice: Advice[] = [];
  for (let first = ranked.shift(); first; first = ranked.shift()) {
    for (const [index, second] of ranked.entries()) {
      const found = adviseOnPair(first, second, files);
      if (!found) continue;
      advice.push(found);
      ranked.splice(index, 1);
      break;
    }
  }
  return advice;
}
