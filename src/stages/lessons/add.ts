import { BadInput, invalid } from "../../core/errors.ts";
import type { Lesson, LessonChange, LessonEvidence } from "../../core/records/lesson.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import { type Actor, clearanceOf } from "../../core/roles.ts";
import { idFromFileName } from "../../domain/lessons/parse.ts";
import { type LoadedLesson, lessonPath, readLessons } from "../../domain/lessons/read.ts";
import { formatLesson } from "../../domain/lessons/write.ts";
import { type Project, todayIn } from "../../domain/project.ts";
import { clearedStore } from "../../store/clearance/index.ts";
import { allFindings, confirmSighting, getFinding, listSightings } from "../../store/lesson-reviews.ts";
import { createFile, replaceFile } from "../../system/checkout-files.ts";
import { composeLesson, isSameRule, type LessonWording, newLessonId, withProofRuns } from "./compose.ts";
import { assertPublishable } from "./private-text.ts";
import { proposeChanges } from "./proposals/waiting.ts";
import { proveLesson } from "./proving/prove.ts";
import { cites, withSightings } from "./sightings.ts";
import { getLesson, type LessonView, toLessonView } from "./views.ts";

export interface LessonRequest
  extends Partial<Pick<LessonWording, "rule" | "reason" | "owner" | "check" | "done_right">>,
    LessonEvidence {
  /** An existing lesson. The `finding` is recorded as a sighting of it: the same mistake, made again. */
  to?: string;
  id?: string;
  scope: string[];
  pattern: string[];
}

export type AddResult = LessonView & { outcome: "added" | "sighted" | "unchanged"; proposal_id: string | null };

export async function addLesson(project: Project, actor: Actor, request: LessonRequest): Promise<AddResult> {
  // What the caller may not read must not reach the lesson, which they can.
  const { db } = await clearedStore(project.store, clearanceOf(actor));
  const files = await readLessons({ root: project.root }, project.config.project.timezone);
  const finding = request.finding ? await getFinding(db, request.finding) : undefined;
  const { rule, to } = request;
  if (to && finding && !rule) return addSighting(project, actor, getLesson(files, to), finding);
  if (to || !rule)
    throw new BadInput("A new lesson needs `rule`, and a sighting needs only `finding` and `to`.", to ? "to" : "rule");

  const same = files.lessons.find((each) => each.status !== "retired" && isSameRule(each.rule, rule));
  if (same && finding && (!request.check || request.check === same.verification))
    return addSighting(project, actor, same, finding);
  const names = [...files.lessons, ...files.broken].map(({ file }) => idFromFileName(file));
  const taken = new Set([...names, ...files.lessons.map(({ lesson_id }) => lesson_id)].map((id) => id.toLowerCase()));
  if (same || (request.id && taken.has(request.id)))
    throw invalid(
      "lesson_exists",
      same ? `${same.file} already has this rule.` : `There already is a lesson ${request.id}.`,
      "Edit its file, or record that it happened again with `hearsay lesson add --finding ID --to LESSON`.",
    );

  const { issue, failing_run, passing_run } = request;
  const faulty = request.faulty && (await project.git.commit(request.faulty));
  const fix = request.fix && (await project.git.commit(request.fix));
  const links = Object.entries({ issue, failing_run, faulty, fix, passing_run }).filter(([, link]) => link);
  const wording = {
    ...request,
    rule,
    lesson_id: request.id ?? newLessonId(rule, taken),
    owner: request.owner ?? actor.id,
    patterns: request.pattern,
    evidence: Object.fromEntries(links),
  };
  const drafted = composeLesson(wording, finding, await allFindings(db), todayIn(project));
  await assertPublishable(project.store.db, drafted);
  const lesson = withProofRuns(drafted, await proveLesson(project, drafted, { byPerson: isPerson(actor) }));
  const proposal_id = await writeOrPropose(project, actor, newLessonChange(lesson));
  const view = await toLessonView(db, { ...lesson, file: lessonPath(lesson.lesson_id) });
  return { ...view, outcome: "added", proposal_id };
}

/** This goes by role, whatever the id: an agent that proposes lessons has only `maintenance`. */
function isPerson({ roles }: Actor): boolean {
  return roles.some((role) => role !== "maintenance");
}

export function newLessonChange(lesson: Lesson): LessonChange {
  const { lesson_id, rule } = lesson;
  const edits = [{ path: lessonPath(lesson_id), before: null, after: formatLesson(lesson) }];
  return { kind: "add", lesson_id, summary: rule, edits };
}

/** The change that adds the new dates and evidence of `updated` to a lesson's file. */
export function sightingChange(lesson: LoadedLesson, updated: Lesson): LessonChange {
  const dates = updated.seen_on.filter((date) => !lesson.seen_on.includes(date));
  return {
    kind: "sighting",
    lesson_id: lesson.lesson_id,
    summary: dates.length > 0 ? `Seen again on ${dates.join(", ")}` : "Link the fix that has landed",
    edits: [{ path: lesson.file, before: lesson.text, after: formatLesson(updated, lesson.text) }],
  };
}

async function addSighting(
  project: Project,
  actor: Actor,
  lesson: LoadedLesson,
  finding: LinkedFinding,
): Promise<AddResult> {
  const { store } = project;
  const { db } = await clearedStore(store, clearanceOf(actor));
  const { lesson_id } = lesson;
  const { finding_id } = finding;
  if (finding.kind === "done_right")
    throw invalid(
      "not_a_mistake",
      `${finding_id} is an example of work done right.`,
      `Name it under done_right in ${lesson.file}.`,
    );
  if (cites(lesson, finding)) return { ...(await toLessonView(db, lesson)), outcome: "unchanged", proposal_id: null };
  await store.transaction((tx) => confirmSighting(tx, { lesson_id, finding_id, seen_on: todayIn(project) }));
  const updated = withSightings(lesson, await listSightings(db, lesson_id));
  const proposal_id = updated === lesson ? null : await writeOrPropose(project, actor, sightingChange(lesson, updated));
  return { ...(await toLessonView(db, proposal_id ? lesson : updated)), outcome: "sighted", proposal_id };
}

/** A person's change is written at once. The maintenance role's is only proposed, and the proposal's id is returned. */
async function writeOrPropose(project: Project, actor: Actor, change: LessonChange): Promise<string | null> {
  if (!isPerson(actor)) {
    const [proposal] = await proposeChanges(project, actor, [change]);
    if (proposal) return proposal.proposal_id;
    throw invalid("dismissed", "This change was proposed before, and dismissed.", "Ask a person to make it.");
  }
  for (const { path, before, after } of change.edits)
    await (before === null ? createFile : replaceFile)(project.root, path, after ?? "");
  return null;
}
