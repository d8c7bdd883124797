import type { Lesson } from "../../../core/records/lesson.ts";
import { inScope } from "../../../domain/lessons/scope.ts";
import { withHistoryOf } from "../proposals/replay.ts";
import { type Advice, narrowing, retirement } from "./advice.ts";
import { disagree, diverge, likeness, type Wording, wordingOf } from "./wording.ts";

const ALIKE = 0.6;
const NEARLY_SAME = 0.8;

/** The better founded comes first: a standard, then one with a check, more dates, an earlier start. */
function byStanding(a: Lesson, b: Lesson): number {
  return (
    Number(b.status === "standard") - Number(a.status === "standard") ||
    Number(b.verification !== null) - Number(a.verification !== null) ||
    b.seen_on.length - a.seen_on.length ||
    (a.seen_on[0] ?? "").localeCompare(b.seen_on[0] ?? "") ||
    a.lesson_id.localeCompare(b.lesson_id)
  );
}

function overlap(a: Lesson, b: Lesson, files: string[]): boolean {
  if (a.scope.length === 0 || b.scope.length === 0 || a.scope.some((entry) => b.scope.includes(entry))) return true;
  const holds = (lesson: Lesson, file: string): boolean => inScope(lesson, { files: [file], text: "" });
  return files.some((file) => holds(a, file) && holds(b, file));
}

function merger(kept: Lesson, twin: Lesson): Advice {
  const scope = kept.scope.length > 0 && twin.scope.length > 0 ? [...new Set([...kept.scope, ...twin.scope])] : [];
  const merged: Lesson = {
    ...withHistoryOf(kept, twin),
    // An exclusion stands only if both made it.
    scope: scope.filter((entry) => !entry.startsWith("!") || [kept, twin].every((each) => each.scope.includes(entry))),
    reason: kept.reason || twin.reason,
    done_right: kept.done_right ?? twin.done_right,
    verification: kept.verification ?? twin.verification,
  };
  const lapsed = twin.verification && twin.verification !== merged.verification;
  const summary = [
    `Duplicate: ${twin.lesson_id} says what ${kept.lesson_id} says.`,
    `Retire it; ${kept.lesson_id} takes its evidence, dates and scope${lapsed ? `, but not its check \`${twin.verification}\`` : ""}.`,
  ].join(" ");
  return { kind: "merge", lesson_id: kept.lesson_id, summary, lessons: [merged, { ...twin, status: "retired" }] };
}

function settlement(stronger: Lesson, weaker: Lesson, files: string[]): Advice {
  const why = `Conflict: ${weaker.lesson_id} asks for the opposite of ${stronger.lesson_id} in the same scope.`;
  const apart = weaker.scope.filter(
    (entry) => !entry.startsWith("!") && !overlap({ ...weaker, scope: [entry] }, stronger, files),
  );
  if (apart.length === 0)
    return retirement(weaker, `${why} Retire ${weaker.lesson_id}, which is not the better founded.`);
  const scope = weaker.scope.filter((entry) => entry.startsWith("!") || apart.includes(entry));
  return narrowing(weaker, scope, `${why} Keep ${weaker.lesson_id} to ${apart.join(", ")}.`);
}

function compare([a, said]: [Lesson, Wording], [b, echoed]: [Lesson, Wording], files: string[]): Advice | undefined {
  const alike = likeness(said, echoed);
  if (alike < ALIKE) return undefined;
  if (disagree(said, echoed)) return overlap(a, b, files) ? settlement(a, b, files) : undefined;
  const sharesCheck = a.verification !== null && a.verification === b.verification;
  const isSameRule = alike >= NEARLY_SAME || sharesCheck || !diverge(said, echoed);
  return alike === 1 || (isSameRule && overlap(a, b, files)) ? merger(a, b) : undefined;
}

/** Duplicates and conflicts. A lesson is in one pair at most; the next review finds the rest. */
export function adviceOnPairs(lessons: readonly Lesson[], files: string[]): Advice[] {
  const ranked = lessons.toSorted(byStanding).map((lesson): [Lesson, Wording] => [lesson, wordingOf(lesson.rule)]);
  const advice: Advice[] = [];
  for (let first = ranked.shift(); first; first = ranked.shift()) {
    for (const [index, second] of ranked.entries()) {
      const found = compare(first, second, files);
      if (!found) continue;
      advice.push(found);
      ranked.splice(index, 1);
      break;
    }
  }
  return advice;
}
