import { type Lesson, type LessonChange, STANDARDS_FILE } from "../../core/records/lesson.ts";
import { count } from "../../core/text.ts";
import { findLessonProof } from "../../domain/lessons/proofs.ts";
import type { Project } from "../../domain/project.ts";
import { obstacleTo, restate } from "./proposals/edits.ts";
import { caseOf } from "./proposals/files.ts";

/** Moves a rule into the standards, and its check among the required ones. */
export async function promotion(project: Project, lesson: Lesson): Promise<LessonChange> {
  const { lesson_id, seen_on, verification } = lesson;
  const obstacle = await obstacleTo(project, verification);
  const proof = await findLessonProof(project.store.db, lesson);
  const joins = caseOf(verification)
    ? `The ${verification} will run on every change.`
    : `\`${verification}\` joins checks.required.`;
  const unproven = proof?.reason ?? "no check of it has failed at the faulty revision and passed at the fix";
  const sentences = [
    `Seen on ${count(seen_on.length, "date")}: move the rule into ${STANDARDS_FILE}.`,
    obstacle ? `Nothing joins the required checks, since ${obstacle}.` : joins,
    proof?.verdict !== "pass" && `The lesson is still unproven: ${unproven.replace(/\.$/, "")}.`,
  ];
  const edits = await restate(project, [{ ...lesson, status: "standard" }]);
  return { kind: "promote", lesson_id, summary: sentences.filter(Boolean).join(" "), edits };
}
