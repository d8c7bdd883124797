import type { Lesson, LessonChange } from "../../../core/records/lesson.ts";

/** A change to propose, before its edits are worked out. `lessons` are as the change would leave them. */
export interface Advice extends Omit<LessonChange, "edits"> {
  lessons: Lesson[];
}

export function adviseRetiring(lesson: Lesson, summary: string): Advice {
  return { kind: "retire", lesson_id: lesson.lesson_id, summary, lessons: [{ ...lesson, status: "retired" }] };
}

export function adviseNarrowing(lesson: Lesson, scope: string[], summary: string): Advice {
  return { kind: "narrow", lesson_id: lesson.lesson_id, summary, lessons: [{ ...lesson, scope }] };
}
