import type { LessonReview } from "../core/records/lesson-review.ts";
import type { Db } from "./schema.ts";

export function latestLessonReview(db: Db): Promise<LessonReview | undefined> {
  return db.selectFrom("lesson_reviews").selectAll().orderBy("sequence", "desc").limit(1).executeTakeFirst();
}

export async function recordLessonReview(tx: Db, review: LessonReview): Promise<void> {
  await tx.insertInto("lesson_reviews").values(review).execute();
}
