import { z } from "zod";
import { LessonFinding } from "../../core/records/lesson.ts";
import { readLessons } from "../../domain/lessons/read.ts";
import { withLease } from "../../engine/lease.ts";
import { addLesson } from "../../stages/lessons/add.ts";
import { addIncident, listIncidents } from "../../stages/lessons/incidents.ts";
import { proveLesson } from "../../stages/lessons/proving/prove.ts";
import { REVIEW_LEASE, reviewLessons } from "../../stages/lessons/review.ts";
import { findRecurrences, getLesson, listFindings, showLesson, toLessonView } from "../../stages/lessons/views.ts";
import { Count, operation, projectOperation, Text } from "../operation.ts";

const Short = Text.max(2000);
const Shorts = z.array(Text.max(500)).max(100).default([]);
const Name = z.string().regex(/^[a-z\d][a-z\d_-]{0,63}$/, "expected up to 64 lower-case letters, digits and dashes");
const Moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], "expected 2026-10-20 or 2026-10-20T09:00:00Z");

export const lessonOperations = {
  "lesson review": projectOperation({
    permission: "propose_lessons",
    remote: { clearance: "private" },
    input: z.strictObject({ from: Short.optional(), to: Short.optional() }),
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
  "lesson show": projectOperation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({ lesson_id: Short }),
    run: ({ lesson_id }, project) => showLesson(project, lesson_id),
  }),
  "lesson add": projectOperation({
    permission: "propose_lessons",
    remote: { clearance: "public", subjects: { finding: "finding", id: "unrestricted" }, without: ["check"] },
    input: z.strictObject({
      finding: Short.optional(),
      to: Short.optional(),
      id: Name.optional(),
      rule: Short.regex(/[\p{L}\p{N}]/u, "expected a rule in words").optional(),
      scope: Shorts,
      reason: Short.optional(),
      owner: Short.optional(),
      check: Text.optional(),
      pattern: Shorts,
      issue: Short.optional(),
      faulty: Short.optional(),
      fix: Short.optional(),
      failing_run: Short.optional(),
      passing_run: Short.optional(),
      done_right: Short.optional(),
    }),
    run: (request, project, actor) => addLesson(project, actor, request),
  }),
  "lesson findings": projectOperation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({
      kind: LessonFinding.shape.kind.optional(),
      pattern: Short.optional(),
      path: Short.optional(),
      limit: Count.optional(),
    }),
    run: (filter, project) => listFindings(project, filter),
  }),
  "lesson prove": projectOperation({
    permission: "check",
    remote: { clearance: "public", subjects: { lesson_id: "unrestricted" } },
    input: z.strictObject({ lesson_id: Short }),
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
  "incident add": projectOperation({
    permission: "propose_lessons",
    remote: { clearance: "public", subjects: {} },
    input: z.strictObject({
      summary: Short,
      link: Short.optional(),
      faulty: Short.optional(),
      fix: Short.optional(),
      file: Shorts,
      at: Moment.optional(),
    }),
    run: (report, project, actor) => addIncident(project, actor, report),
  }),
  "incident list": projectOperation({
    permission: "read",
    remote: { reads: true, paging: { by: "limit" } },
    input: z.strictObject({ limit: Count.optional() }),
    run: async ({ limit }, { store }) => (await listIncidents(store.db)).slice(0, limit),
  }),
};
