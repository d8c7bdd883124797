import type { GivenLesson } from "../../core/records/common.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import type { Task } from "../../core/records/task.ts";
import { count, fenced } from "../../core/text.ts";
import { globMatcher } from "../../system/path-scope.ts";
import type { Project } from "../project.ts";
import { findLessonProof } from "./proofs.ts";
import { readLessons } from "./read.ts";
import { isExclusion, isPathScope, pathsCover, sharesWords } from "./scope.ts";

const MAX_LESSONS_LENGTH = 24_000;
const MAX_FIELD_LENGTH = 1500;

/** The lessons that an agent is given: `given` for its record, `text` for its prompt, and `data` for its JSON input. */
export interface RelevantLessons {
  given: GivenLesson[];
  text: string;
  data: Array<GivenLesson & Pick<Lesson, "scope" | "reason" | "done_right" | "verification" | "status">>;
}

export interface Work {
  text: string;
  /** Whether the work changes a file or, before there is a patch, could. */
  touches(path: string): boolean;
  /** The files of its patch, if it has one. */
  changed?: readonly string[];
}

/** The lessons that apply to the work, closest first. `commit` is the target's, so a patch cannot edit its lessons. */
export async function lessonsForWork(project: Project, commit: string, work: Work): Promise<RelevantLessons> {
  const { git, store, config } = project;
  const { lessons, broken } = await readLessons({ git, commit }, config.project.timezone);
  for (const { message } of broken) project.progress({ message: `A lesson is left out: ${message}` });
  const existing = lessons.length > 0 ? await git.listFiles(commit) : [];
  const files = work.changed ?? existing.filter(work.touches);
  const isNamed = (entry: string): boolean => sharesWords(entry, { files: work.changed ?? [], text: work.text });
  // Code cannot tell whether a scope in words ("error handling") applies, so such a lesson is always included. A path
  // that matches no file yet counts only before there is a patch, and only if the work's text mentions it.
  const mayApply = (entry: string): boolean =>
    !pathsCover([entry], existing) && !isExclusion(entry) && (!isPathScope(entry) || (!work.changed && isNamed(entry)));
  const closeness = ({ scope, status }: Lesson): number =>
    Number(scope.length === 0 || scope.some(isNamed)) * 2 + Number(status === "standard");
  const relevant = lessons
    .filter(({ status }) => status !== "retired")
    .filter((lesson) => pathsCover(lesson.scope, files) || lesson.scope.some(mayApply))
    .sort((a, b) => closeness(b) - closeness(a));

  const data: RelevantLessons["data"] = [];
  for (const lesson of relevant) {
    if (JSON.stringify(data).length > MAX_LESSONS_LENGTH) break;
    data.push({
      lesson_id: lesson.lesson_id,
      rule: lesson.rule.slice(0, MAX_FIELD_LENGTH),
      proven: (await findLessonProof(store.db, lesson))?.verdict === "pass",
      status: lesson.status,
      scope: lesson.scope,
      reason: lesson.reason.slice(0, MAX_FIELD_LENGTH),
      done_right: lesson.done_right?.slice(0, MAX_FIELD_LENGTH) ?? null,
      verification: lesson.verification,
    });
  }
  const given = data.map(({ lesson_id, rule, proven }) => ({ lesson_id, rule, proven }));
  return { given, data, text: data.length > 0 ? formatForPrompt(data, relevant.length - data.length) : "" };
}

/** A reviewer passes the patch's `changed` files. A worker gets the lessons for all that its contract allows. */
export function lessonsForTask(
  project: Project,
  { contract }: Task,
  commit: string,
  changed?: readonly string[],
): Promise<RelevantLessons> {
  const { goal, acceptance, exclusions, delegated } = contract;
  const [isAllowed, isExcluded] = [globMatcher(delegated?.paths ?? ["."]), globMatcher(exclusions.filter(Boolean))];
  return lessonsForWork(project, commit, {
    text: [goal, ...acceptance].join("\n"),
    touches: (path) => isAllowed(path) && !isExcluded(path),
    changed,
  });
}

function formatForPrompt(data: RelevantLessons["data"], more: number): string {
  const introduction =
    "The maintainers learnt these from earlier mistakes. Follow each one whose scope covers the work. " +
    "`proven` is true where Hearsay saw the check fail on the mistake and pass on its fix; the others are unproven.";
  const rest = more > 0 ? ` ${count(more, "more lesson")} in hearsay/lessons did not fit.` : "";
  return `${introduction}${rest}\n\n${fenced(JSON.stringify(data, null, 2), "json")}`;
}
