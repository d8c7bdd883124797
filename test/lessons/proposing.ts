import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Lesson, LessonChange } from "../../src/core/records/lesson.ts";
import type { Actor } from "../../src/core/roles.ts";
import { readLessons } from "../../src/domain/lessons/read.ts";
import { formatLesson } from "../../src/domain/lessons/write.ts";
import { hygieneChanges } from "../../src/stages/lessons/hygiene/index.ts";
import { promotionChange } from "../../src/stages/lessons/proposals/edits.ts";
import { proposeChanges } from "../../src/stages/lessons/proposals/waiting.ts";
import { testProject } from "../support/project.ts";
import type { Files } from "../support/repository.ts";

export const MAINTENANCE: Actor = { id: "hearsay", roles: ["maintenance"] };
export const curator = (id: string): Actor => ({ id, roles: ["maintenance", "curator"] });

export function lessonFiles(lessons: Record<string, object>): Files {
  const defaults = { scope: ["src/**"], seen_on: ["2026-10-01", "2026-10-02", "2026-10-03"] };
  const text = (lesson_id: string, fields: object) =>
    Object.entries({ lesson_id, rule: `Mind ${lesson_id}`, ...defaults, ...fields })
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
      .join("");
  return Object.fromEntries(
    Object.entries(lessons).map(([id, fields]) => [
      `hearsay/lessons/${id}.yaml`,
      `# Typed by hand\n${text(id, fields)}`,
    ]),
  );
}

export function withLessons(lessons: Record<string, object>, config: object = {}, files: Files = {}) {
  const test = testProject(config, { "src/a.js": "", ...lessonFiles(lessons), ...files });
  const project = () => test.session().project();
  const all = async () => (await readLessons({ root: test.dir })).lessons;
  const offer = async (changes: LessonChange[], actor = MAINTENANCE) => proposeChanges(await project(), actor, changes);

  async function lesson(id: string) {
    const found = (await all()).find(({ lesson_id }) => lesson_id === id);
    if (!found) throw new Error(`No lesson ${id}`);
    return found;
  }

  async function change(kind: LessonChange["kind"], lesson_id: string, fields: Partial<Lesson>): Promise<LessonChange> {
    const old = await lesson(lesson_id);
    const edit = { path: old.file, before: old.text, after: formatLesson({ ...old, ...fields }, old.text) };
    return { kind, lesson_id, summary: "", edits: [edit] };
  }

  return {
    ...test,
    project,
    lesson,
    change,
    offer,
    read: (path: string) => (existsSync(join(test.dir, path)) ? readFileSync(join(test.dir, path), "utf8") : null),
    promote: async (id: string, actor?: Actor) =>
      (await offer([await promotionChange(await project(), await lesson(id))], actor))[0],
    tidy: async () => offer(await hygieneChanges(await project(), await all())),
  };
}
