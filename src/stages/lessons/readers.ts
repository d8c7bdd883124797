import type { Db } from "../../store/schema.ts";

/** A decision, attempt or review whose author was given the lesson to read. */
export interface LessonReader {
  role: "triager" | "worker" | "reviewer";
  record_id: string;
  /** The problem or task. */
  subject: string;
  at: string;
}

/** Oldest first. A triage proposal that became a decision is listed as that decision. */
export async function listLessonReaders(db: Db, lesson_id: string): Promise<LessonReader[]> {
  const queries = [
    [
      "triager",
      db
        .selectFrom("decisions")
        .select(["decision_id as record_id", "cluster_id as subject", "decided_at as at", "lessons"]),
    ],
    [
      "triager",
      db
        .selectFrom("proposals")
        .select(["proposal_id as record_id", "cluster_id as subject", "created_at as at", "lessons"])
        .where("decision_id", "is", null),
    ],
    [
      "worker",
      db
        .selectFrom("attempts")
        .select(["attempt_id as record_id", "task_id as subject", "started_at as at", "lessons"]),
    ],
    [
      "reviewer",
      db.selectFrom("reviews").select(["review_id as record_id", "task_id as subject", "reviewed_at as at", "lessons"]),
    ],
  ] as const;
  const given: LessonReader[] = [];
  for (const [role, query] of queries)
    for (const { lessons, ...record } of await query.execute())
      if (lessons?.some((lesson) => lesson.lesson_id === lesson_id)) given.push({ role, ...record });
  return given.sort((a, b) => a.at.localeCompare(b.at));
}
