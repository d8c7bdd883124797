import { z } from "zod";
import { LessonFinding } from "../../core/records/lesson.ts";
import { readLessons } from "../../domain/lessons/read.ts";
import { withLease } from "../../engine/lease.ts";
import { addLesson } from "../../stages/lessons/add.ts";
import { proveLesson } from "../../stages/lessons/proving/prove.ts";
import { REVIEW_LEASE, reviewLessons } from "../../stages/lessons/review.ts";
import { findRecurrences, getLesson, listFindings, showLesson, toLessonView } from "../../stages/lessons/views.ts";
import { Count, operation, projectOperation, readOperation, ShortText, ShortTexts, Text } from "../operation.ts";
import { apply, dismiss, listProposals } from "./proposals.ts";

const Name = z.string().regex(/^[a-z\d][a-z\d_-]{0,63}$/, "expected up to 64 lower-case letters, digits and dashes");

export const lessonOperations = {
  "lesson review": projectOperation({
    permission: "propose_lessons",
    remote: { clearance: "private" },
    input: z.strictObject({ from: ShortText.optional(), to: ShortText.optional() }),
    run: (range, project, actor) => withLease(project, actor, REVIEW_LEASE, (context) => reviewLessons(context, range)),
  }),
  "lesson list": operation({
    permission: "read",
    remote: { reads: true, paging: { by: "limit", rows: "lessons" } },
    input: z.strictObject({ limit: Count.optional() }),
    async run({ limit }, session) {
      const { root, config } = await session.settings();
      const { lessons, broken } = await readLessons({ root }, config.project.timezone);
      const db = (await session.existingProject())?.store.db;
      const views = lessons.slice(0, limit).map(async (lesson) => ({
        ...(await toLessonView(db, lesson)),
        came_back: (await findRecurrences(db, lesson, config.project.timezone)).came_back,
      }));
      return { lessons: await Promise.all(views), broken };
    },
  }),
  "lesson show": readOperation({
    input: z.strictObject({ lesson_id: ShortText }),
    run: ({ lesson_id }, project) => showLesson(project, lesson_id),
  }),
  "lesson add": projectOperation({
    permission: "propose_lessons",
    remote: { clearance: "public", subjects: { finding: "finding", id: "unrestricted" }, without: ["check"] },
    input: z.strictObject({
      finding: ShortText.optional(),
      to: ShortText.optional(),
      id: Name.optional(),
      rule: ShortText.regex(/[\p{L}\p{N}]/u, "expected a rule in words").optional(),
      scope: ShortTexts,
      reason: ShortText.optional(),
      owner: ShortText.optional(),
      check: Text.optional(),
      pattern: ShortTexts,
      issue: ShortText.optional(),
      faulty: ShortText.optional(),
      fix: ShortText.optional(),
      failing_run: ShortText.optional(),
      passing_run: ShortText.optional(),
      done_right: ShortText.optional(),
    }),
    run: (request, project, actor) => addLesson(project, actor, request),
  }),
  "lesson findings": readOperation({
    input: z.strictObject({
      kind: LessonFinding.shape.kind.optional(),
      pattern: ShortText.optional(),
      path: ShortText.optional(),
      limit: Count.optional(),
    }),
    run: (filter, project) => listFindings(project, filter),
  }),
  "lesson prove": projectOperation({
    permission: "check",
    remote: { clearance: "public", subjects: { lesson_id: "unrestricted" } },
    input: z.strictObject({ lesson_id: ShortText }),
    async run({ lesson_id }, project) {
      const lesson = getLesson(await readLessons({ root: project.root }), lesson_id);
      const proof = await proveLesson(project, lesson);
      const { proof_note, proven, file } = await toLessonView(project.store.db, lesson);
      return {
        lesson_id,
        file,
        proven,
        proof_note,
        ...(proof ?? { verdict: "blocked" as const, reason: proof_note, checks: [] }),
      };
    },
  }),
  "lesson proposals": listProposals,
  "lesson apply": apply,
  "lesson dismiss": dismiss,
};
