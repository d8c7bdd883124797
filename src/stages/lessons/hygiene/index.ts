import { targetRef } from "../../../adapters/forges/git/refs.ts";
import type { Lesson, LessonChange } from "../../../core/records/lesson.ts";
import { listOf } from "../../../core/text.ts";
import { inScope, isPathScope, withoutExclusions } from "../../../domain/lessons/scope.ts";
import type { Project } from "../../../domain/project.ts";
import { splitOnNul } from "../../../system/git/git.ts";
import { editsToSave } from "../proposals/edits.ts";
import { type Advice, adviseNarrowing, adviseRetiring } from "./advice.ts";
import { adviseOnOverbroad } from "./overbroad.ts";
import { adviseOnPairs } from "./pairs.ts";

/** The files of the target and the checkout, so that neither a side branch nor new work makes a scope look gone. */
async function listProjectFiles({ git, config }: Project): Promise<string[]> {
  const target = await git.findCommit(targetRef(config));
  const here = await git.ask(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return [...new Set([...(target ? await git.listFiles(target) : []), ...splitOnNul(here ?? "")])];
}

/** `CI/CD` and `Node.js` look like paths, so an unclear entry is one only if git knows it or its first folder. */
async function wasPath({ git }: Project, entry: string): Promise<boolean> {
  if (entry.includes("*") || /\/$|\/.*\.\w+$/.test(entry)) return true;
  if (await git.ask(["log", "--all", "-1", "--format=%H", "--", entry])) return true;
  return entry.includes("/") && Boolean(await git.ask(["ls-files", "--", entry.split("/")[0] ?? ""]));
}

async function adviseOnObsoleteScope(project: Project, lesson: Lesson, files: string[]): Promise<Advice | undefined> {
  const included = withoutExclusions(lesson.scope);
  const gone: string[] = [];
  for (const entry of included.filter(isPathScope))
    if (!inScope({ scope: [entry] }, { files }) && (await wasPath(project, entry))) gone.push(entry);
  if (gone.length === 0) return undefined;
  const why = `Obsolete: no file matches ${listOf(gone, "or")} any more.`;
  if (gone.length === included.length)
    return adviseRetiring(lesson, `${why} Retire it, or give it the files' new place.`);
  const scope = lesson.scope.filter((entry) => !gone.includes(entry));
  return adviseNarrowing(lesson, scope, `${why} Keep the rest of its scope.`);
}

/** Proposes to merge, narrow or retire obsolete, duplicate, conflicting and overbroad lessons, at most once each. */
export async function hygieneChanges(project: Project, lessons: readonly Lesson[]): Promise<LessonChange[]> {
  const advice: Advice[] = [];
  const unadvised = (): Lesson[] => {
    const advised = new Set(advice.flatMap((each) => each.lessons.map(({ lesson_id }) => lesson_id)));
    return lessons.filter(({ lesson_id, status }) => status !== "retired" && !advised.has(lesson_id));
  };
  if (unadvised().length === 0) return [];
  const files = await listProjectFiles(project);
  for (const lesson of unadvised())
    advice.push(...[(await adviseOnObsoleteScope(project, lesson, files)) ?? []].flat());
  advice.push(...adviseOnPairs(unadvised(), files));
  advice.push(...(await adviseOnOverbroad(project, unadvised())));

  const changes: LessonChange[] = [];
  for (const { lessons: changed, ...change } of advice)
    changes.push({ ...change, edits: await editsToSave(project, changed) });
  return changes;
}
