import type { Lesson, LessonChange } from "../../../core/records/lesson.ts";

/** What one check of the rules would do: `lessons` are as it would leave them. */
export interface Advice extends Omit<LessonChange, "edits"> {
  lessons: Lesson[];
}

export function retirement(lesson: Lesson, summary: string): Advice {
  return { kind: "retire", lesson_id: lesson.lesson_id, summary, lessons: [{ ...lesson, status: "retired" }] };
}

export function narrowing(lesson: Lesson, scope: string[], summary: string): Advice {
  return { kind: "narrow", lesson_id: lesson.lesson_id, summary, lessons: [{ ...lesson, scope }] };
}
