import { isAdmitted, isCritical } from "../../../core/cases/case.ts";
import { type FileEdit, type Lesson, type LessonChange, STANDARDS_FILE } from "../../../core/records/lesson.ts";
import { count } from "../../../core/text.ts";
import { findCheckedCase, parseCaseCheck } from "../../../domain/lessons/parse.ts";
import { findLessonProof } from "../../../domain/lessons/proofs.ts";
import { lessonPath, readLessons } from "../../../domain/lessons/read.ts";
import { formatLesson } from "../../../domain/lessons/write.ts";
import type { Project } from "../../../domain/project.ts";
import type { LoadedCase } from "../../../verify/cases/load.ts";
import { filesOnDisk } from "../../../verify/cases/source.ts";
import { casesOnDisk } from "./describe.ts";
import { configPath, readTexts } from "./files.ts";
import { formatStandard, withStandard } from "./standards.ts";
import { editYaml, withRequiredChecks } from "./yaml-edit.ts";

const SHELL_SYNTAX = /["'|&;<>$=]|\s-/;
const PROSE = /^\p{sc=Han}|\s(?:the|an?|and|that|is|it|in|on|after|with|by|should|must)\s/iu;

/** Whether the check is prose, such as "open the app". As a required check, it would fail on every change. */
function isSentence(verification: string): boolean {
  return PROSE.test(verification) && !SHELL_SYNTAX.test(verification);
}

/** Why a check cannot be made a required one, if it cannot. */
function whyNotRequirable(project: Project, verification: string | null, found?: LoadedCase): string | undefined {
  if (!verification) return "it has no runnable check";
  if (isSentence(verification)) return "its check is a sentence, and not a command";
  const id = found?.id ?? parseCaseCheck(verification);
  if (id === undefined) return configPath(project) ? undefined : "the config is outside the repository";
  if (!found) return `it has no runnable check: the case ${id} is missing, or a case does not load`;
  return isAdmitted(found) ? undefined : `it has no runnable check: the case ${id} is a draft`;
}

function standardChecks(lessons: readonly Lesson[]): string[] {
  return lessons.flatMap(({ status, verification }) => (status === "standard" && verification ? verification : []));
}

/** The edits that save these lessons, and keep the standards file, `checks.required` and required cases in step. */
export async function editsToSave(project: Project, lessons: readonly Lesson[]): Promise<FileEdit[]> {
  const edits = new Map<string, FileEdit>();
  const edit = async (path: string, change: (text: string | null) => string | null): Promise<void> => {
    const before = (await readTexts(filesOnDisk(project.root), [path])).get(path) ?? null;
    const { after } = edits.get(path) ?? { after: before };
    edits.set(path, { path, before, after: change(after) });
  };
  const known = (await readLessons({ root: project.root })).lessons;
  for (const lesson of lessons) {
    const { lesson_id, status } = lesson;
    const file = known.find((each) => each.lesson_id === lesson_id)?.file ?? lessonPath(lesson_id);
    await edit(file, (text) => formatLesson(lesson, text));
    const section = status === "standard" ? formatStandard(lesson) : undefined;
    await edit(STANDARDS_FILE, (text) => withStandard(text, lesson_id, section));
  }

  const untouched = known.filter(({ lesson_id }) => !lessons.some((lesson) => lesson.lesson_id === lesson_id));
  const add = standardChecks(lessons).filter((check) => !isSentence(check));
  // A check that another standard has stays required.
  const drop = standardChecks(known).filter((check) => ![...add, ...standardChecks(untouched)].includes(check));
  const cases = add.length + drop.length > 0 ? await casesOnDisk(project.root) : [];
  const commands = add.filter((check) => !parseCaseCheck(check) && !findCheckedCase(check, cases));
  const config = configPath(project);
  if (config) await edit(config, (text) => withRequiredChecks(text, commands, drop));

  for (const each of cases.filter(isAdmitted)) {
    const isAmong = (checks: string[]): boolean => checks.some((check) => findCheckedCase(check, cases) === each);
    if (isAmong(drop) && each.required)
      await edit(each.file, (text) => editYaml(text, (document) => document.delete("required")));
    if (!isAmong(add) || (each.required && isCritical(each))) continue;
    await edit(each.file, (text) =>
      editYaml(text, (document) => {
        document.set("required", true);
        // Below P1, a case that cannot run would not hold a change up.
        if (!isCritical(each)) document.set("priority", "P1");
      }),
    );
  }
  return [...edits.values()].filter(({ before, after }) => before !== after);
}

/** Moves a rule into the standards, and its check among the required ones. */
export async function promotionChange(project: Project, lesson: Lesson): Promise<LessonChange> {
  const { lesson_id, seen_on, verification } = lesson;
  const found = findCheckedCase(verification, await casesOnDisk(project.root));
  const obstacle = whyNotRequirable(project, verification, found);
  const proof = await findLessonProof(project.store.db, lesson);
  const joins = found ? `The case ${found.id} will run on every change.` : `\`${verification}\` joins checks.required.`;
  const unproven = proof?.reason ?? "no check of it has failed at the faulty revision and passed at the fix";
  const sentences = [
    `Seen on ${count(seen_on.length, "date")}: move the rule into ${STANDARDS_FILE}.`,
    obstacle ? `Nothing joins the required checks, since ${obstacle}.` : joins,
    proof?.verdict !== "pass" && `The lesson is still unproven: ${unproven.replace(/\.$/, "")}.`,
  ];
  const edits = await editsToSave(project, [{ ...lesson, status: "standard" }]);
  return { kind: "promote", lesson_id, summary: sentences.filter(Boolean).join(" "), edits };
}
