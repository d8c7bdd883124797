import type { Db } from "../../store/schema.ts";

/** A decision, attempt or review whose author was given the lesson to read. */
export interface LessonReader {
  role: "triager" | "worker" | "reviewer";
  record_id: string;
  /** The problem or task. */
  subject: string;
  at: string;
}

/** The four kinds of record that list the lessons which their author was given. */
const RECORDS = [
  ["triager", "decisions", ["decision_id as record_id", "cluster_id as subject", "decided_at as at"]],
  ["triager", "proposals", ["proposal_id as record_id", "cluster_id as subject", "created_at as at"]],
  ["worker", "attempts", ["attempt_id as record_id", "task_id as subject", "started_at as at"]],
  ["reviewer", "reviews", ["review_id as record_id", "task_id as subject", "reviewed_at as at"]],
] as const;

/** Oldest first. A triage proposal that became a decision is listed as that decision. */
export async function listLessonReaders(db: Db, lesson_id: string): Promise<LessonReader[]> {
  const given: LessonReader[] = [];
  for (const [role, table, columns] of RECORDS) {
    let query = db.selectFrom(table).select([...columns, "lessons"]);
    if (table === "proposals") query = query.where("decision_id", "is", null);
    for (const { lessons, ...record } of await query.$narrowType<{ record_id: string }>().execute())
      if (lessons?.some((lesson) => lesson.lesson_id === lesson_id)) given.push({ role, ...record });
  }
  return given.sort((a, b) => a.at.localeCompare(b.at));
}
