import { invalid } from "../../core/errors.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { findPrivateQuotes } from "../../domain/reports/private-quotes.ts";
import type { Db } from "../../store/schema.ts";
import { containsKeyOrToken } from "../../system/redaction/index.ts";

/** Refuses a lesson that quotes private feedback or holds a key, since it goes into git. The error repeats neither. */
export async function assertPublishable(db: Db, lesson: Lesson): Promise<void> {
  const fields = {
    rule: lesson.rule,
    reason: lesson.reason,
    check: lesson.verification ?? "",
    scope: lesson.scope.join(" "),
    example: lesson.done_right ?? "",
    evidence: lesson.evidence.flatMap((entry) => Object.values(entry)).join(" "),
    patterns: lesson.patterns.join(" "),
    owner: lesson.owner,
    id: lesson.lesson_id,
  };
  const quoting = await findPrivateQuotes(db, Object.values(fields));
  for (const [name, text] of Object.entries(fields)) {
    if (quoting.has(text))
      throw invalid(
        "private_text",
        `The lesson's ${name} quotes feedback that is not public.`,
        "Say it in your own words: lessons are committed to git.",
      );
    if (await containsKeyOrToken(text))
      throw invalid(
        "secret_in_lesson",
        `The lesson's ${name} holds a key or token.`,
        "Take it out: lessons are committed to git.",
      );
  }
}
