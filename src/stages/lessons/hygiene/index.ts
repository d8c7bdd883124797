import { targetRef } from "../../../adapters/forges/git/refs.ts";
import type { Lesson, LessonChange } from "../../../core/records/lesson.ts";
import { listOf } from "../../../core/text.ts";
import { inScope, isPathScope } from "../../../domain/lessons/scope.ts";
import type { Project } from "../../../domain/project.ts";
import { splitOnNul } from "../../../system/git/git.ts";
import { restate } from "../proposals/edits.ts";
import { type Advice, narrowing, retirement } from "./advice.ts";
import { adviceOnBreadth } from "./overbroad.ts";
import { adviceOnPairs } from "./pairs.ts";

/** Of the target and the checkout together, so that neither a side branch nor new work makes a scope look gone. */
async function projectFiles({ git, config }: Project): Promise<string[]> {
  const target = await git.findCommit(targetRef(config));
  const here = await git.ask(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return [...new Set([...(target ? await git.listFiles(target) : []), ...splitOnNul(here ?? "")])];
}

/** `CI/CD` and `Node.js` are spelt like paths, so an entry with no glob is one only if history has held it. */
async function wasPath({ git }: Project, entry: string): Promise<boolean> {
  if (entry.includes("*") || /\/$|\/.*\.\w+$/.test(entry)) return true;
  if (await git.ask(["log", "--all", "-1", "--format=%H", "--", entry])) return true;
  return entry.includes("/") && Boolean(await git.ask(["ls-files", "--", entry.split("/")[0] ?? ""]));
}

async function adviceOnScope(project: Project, lesson: Lesson, files: string[]): Promise<Advice | undefined> {
  const included = lesson.scope.filter((entry) => !entry.startsWith("!"));
  const gone: string[] = [];
  for (const entry of included.filter(isPathScope))
    if (!inScope({ scope: [entry] }, { files, text: "" }) && (await wasPath(project, entry))) gone.push(entry);
  if (gone.length === 0) return undefined;
  const why = `Obsolete: no file matches ${listOf(gone, "or")} any more.`;
  if (gone.length === included.length) return retirement(lesson, `${why} Retire it, or give it the files' new place.`);
  const scope = lesson.scope.filter((entry) => !gone.includes(entry));
  return narrowing(lesson, scope, `${why} Keep the rest of its scope.`);
}

/** Merges, narrows or retires obsolete, duplicate, conflicting and overbroad rules: one change to a lesson at most. */
export async function hygieneChanges(project: Project, lessons: readonly Lesson[]): Promise<LessonChange[]> {
  const advice: Advice[] = [];
  const left = (): Lesson[] => {
    const advised = new Set(advice.flatMap((each) => each.lessons.map(({ lesson_id }) => lesson_id)));
    return lessons.filter(({ lesson_id, status }) => status !== "retired" && !advised.has(lesson_id));
  };
  if (left().length === 0) return [];
  const files = await projectFiles(project);
  for (const lesson of left()) advice.push(...[(await adviceOnScope(project, lesson, files)) ?? []].flat());
  advice.push(...adviceOnPairs(left(), files));
  advice.push(...(await adviceOnBreadth(project, left())));

  const changes: LessonChange[] = [];
  for (const { lessons: changed, ...change } of advice)
    changes.push({ ...change, edits: await restate(project, changed) });
  return changes;
}
