import type { GivenLesson } from "../../core/records/common.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import type { Task } from "../../core/records/task.ts";
import { count, fenced } from "../../core/text.ts";
import { within } from "../../system/path-scope.ts";
import type { Project } from "../project.ts";
import { findLessonProof } from "./proofs.ts";
import { readLessons } from "./read.ts";
import { inScope, isPathScope, sharesWords } from "./scope.ts";

const LESSONS_LENGTH = 24_000;
const FIELD_LENGTH = 1500;

/** The lessons for one role: as its record keeps them, as its prompt says them, and as data. */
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

/** The lessons at `commit`, which is the target and never a patch, that bear on the work. The closest come first. */
export async function lessonsFor(project: Project, commit: string, work: Work): Promise<RelevantLessons> {
  const { git, store, config } = project;
  const { lessons, broken } = await readLessons({ git, commit }, config.project.timezone);
  for (const { message } of broken) project.progress({ message: `A lesson is left out: ${message}` });
  const existing = lessons.length > 0 ? await git.listFiles(commit) : [];
  const files = work.changed ?? existing.filter(work.touches);
  const isNamed = (entry: string): boolean => sharesWords(entry, { files: work.changed ?? [], text: work.text });
  const holdsNoFile = (entry: string): boolean => !inScope({ scope: [entry] }, { files: existing, text: "" }, "paths");
  // Only a reader can tell whether words apply, so they always go along. A path that is still to come has to be named.
  const mayApply = (entry: string): boolean =>
    holdsNoFile(entry) && !entry.startsWith("!") && (!isPathScope(entry) || (!work.changed && isNamed(entry)));
  const closeness = ({ scope, status }: Lesson): number =>
    Number(scope.length === 0 || scope.some(isNamed)) * 2 + Number(status === "standard");
  const relevant = lessons
    .filter(({ status }) => status !== "retired")
    .filter((lesson) => inScope(lesson, { files, text: "" }, "paths") || lesson.scope.some(mayApply))
    .sort((a, b) => closeness(b) - closeness(a));

  const data: RelevantLessons["data"] = [];
  for (const lesson of relevant) {
    if (JSON.stringify(data).length > LESSONS_LENGTH) break;
    data.push({
      lesson_id: lesson.lesson_id,
      rule: lesson.rule.slice(0, FIELD_LENGTH),
      proven: (await findLessonProof(store.db, lesson))?.verdict === "pass",
      status: lesson.status,
      scope: lesson.scope,
      reason: lesson.reason.slice(0, FIELD_LENGTH),
      done_right: lesson.done_right?.slice(0, FIELD_LENGTH) ?? null,
      verification: lesson.verification,
    });
  }
  const given = data.map(({ lesson_id, rule, proven }) => ({ lesson_id, rule, proven }));
  return { given, data, text: data.length > 0 ? describe(data, relevant.length - data.length) : "" };
}

/** With `changed`, for the reviewer of that patch. Without, for a worker, who may change what the contract allows. */
export function lessonsForTask(
  project: Project,
  { contract }: Task,
  commit: string,
  changed?: readonly string[],
): Promise<RelevantLessons> {
  const { goal, acceptance, exclusions, delegated } = contract;
  const [isAllowed, isExcluded] = [within(delegated?.paths ?? ["."]), within(exclusions.filter(Boolean))];
  return lessonsFor(project, commit, {
    text: [goal, ...acceptance].join("\n"),
    touches: (path) => isAllowed(path) && !isExcluded(path),
    changed,
  });
}

function describe(data: RelevantLessons["data"], more: number): string {
  const introduction =
    "The maintainers learnt these from earlier mistakes. Follow each one whose scope covers the work. " +
    "`proven` is true where Hearsay saw the check fail on the mistake and pass on its fix; the others are unproven.";
  const rest = more > 0 ? ` ${count(more, "more lesson")} in hearsay/lessons did not fit.` : "";
  return `${introduction}${rest}\n\n${fenced(JSON.stringify(data, null, 2), "json")}`;
}
