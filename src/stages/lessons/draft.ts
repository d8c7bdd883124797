import { readFile } from "node:fs/promises";
import { z } from "zod";
import { HearsayError } from "../../core/errors.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import type { Actor } from "../../core/roles.ts";
import { inScope } from "../../domain/lessons/scope.ts";
import { askModel } from "../../domain/models/ask.ts";
import { type Project, todayIn } from "../../domain/project.ts";
import { recordLessonDraft, recordSightings } from "../../store/lesson-reviews.ts";
import type { Db } from "../../store/schema.ts";
import { packageFile } from "../../system/package-files.ts";
import { newLessonChange } from "./add.ts";
import { composeLesson, isSameRule, newLessonId, withProofRuns } from "./compose.ts";
import { buildDraftInput } from "./draft-input.ts";
import { rankForLessons } from "./findings/rank.ts";
import { assertPublishable } from "./private-text.ts";
import { listWaitingProposals, proposeChanges } from "./proposals/waiting.ts";
import { proveLesson } from "./proving/prove.ts";
import { lessonsByFinding } from "./views.ts";

/** Only the best 20 findings are ever offered to the model, so that a long history does not cost a call for each. */
const SHORTLIST = 20;
const MODEL_MAINTAINER: Actor = { id: "agent:maintenance", roles: ["maintenance"] };

const Line = (length: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1)
    .max(length)
    .regex(/^[^\p{Cc}\p{Cf}]*$/u);

const DraftAnswer = z.strictObject({
  same_as: Line(200).nullable(),
  lesson: z
    .strictObject({
      rule: Line(300),
      scope: z.array(Line(200)).max(10),
      reason: Line(600),
      check: Line(1500).nullable(),
    })
    .nullable(),
});

interface Outcome {
  proposed: Lesson | null;
  /** Why the answer was not used. */
  note: string | null;
}

/** The lessons that the model drafted and nobody has applied yet. They collect sightings while they wait. */
export async function listWaitingDrafts(db: Db): Promise<Lesson[]> {
  const waiting = (await listWaitingProposals(db)).filter(({ kind }) => kind === "add");
  const drafts = await db.selectFrom("lesson_drafts").select("proposed").execute();
  return drafts.flatMap(({ proposed }) =>
    proposed && waiting.some(({ lesson_id }) => lesson_id === proposed.lesson_id) ? [proposed] : [],
  );
}

/** Asks `models.lessons` to draft lessons from the findings most worth one. Returns notes for the review's reader. */
export async function draftLessons(
  project: Project,
  existing: readonly Lesson[],
  findings: readonly LinkedFinding[],
): Promise<string[]> {
  const { store, config } = project;
  if (!config.models.lessons) return [];
  const lessons = [...existing];
  const earlier = await store.db.selectFrom("lesson_drafts").select(["finding_id", "proposed"]).execute();
  const asked = new Set(earlier.map(({ finding_id }) => finding_id));
  const drafted = earlier.flatMap(({ proposed }) => proposed ?? []);
  const taken = await lessonsByFinding(store.db, lessons);
  const instructions = await readFile(packageFile("prompts", "lessons.md"), "utf8");
  const shortlist = rankForLessons(findings, new Set(taken.keys()), SHORTLIST);
  const notes: string[] = [];

  for (const finding of shortlist.filter(({ finding_id }) => !asked.has(finding_id)).slice(0, config.lessons.drafts)) {
    const { finding_id } = finding;
    project.progress({ message: `Asking the model about ${finding_id}` });
    const question = { instructions, schema: DraftAnswer, ...(await buildDraftInput(project, finding, lessons)) };
    const result = await askModel(project, { purpose: "lessons", ...question });
    if (result.outcome === "capped" || result.outcome === "unavailable")
      return [...notes, `Drafting goes on in the next review. ${result.reason}`];
    const { proposed, note }: Outcome =
      result.outcome === "answered"
        ? await proposeFromAnswer(project, result.answer, { finding, findings, lessons, drafted })
        : { proposed: null, note: result.reason };
    const row = { finding_id, proposed, note, drafted_on: todayIn(project) };
    await store.transaction((tx) => recordLessonDraft(tx, row));
    if (note) notes.push(`${finding_id} is left for a person. ${note}`);
    if (proposed) lessons.push(proposed);
  }
  return notes;
}

async function proposeFromAnswer(
  project: Project,
  { same_as, lesson: answer }: z.infer<typeof DraftAnswer>,
  known: { finding: LinkedFinding; findings: readonly LinkedFinding[]; lessons: Lesson[]; drafted: Lesson[] },
): Promise<Outcome> {
  const { store, config } = project;
  const { finding, findings, lessons, drafted } = known;
  const today = todayIn(project);
  const same = lessons.find(
    ({ lesson_id, rule }) => lesson_id === same_as || (answer && isSameRule(rule, answer.rule)),
  );
  if (same?.status === "retired")
    return { proposed: null, note: `The model repeated ${same.lesson_id}, which is retired.` };
  if (same) {
    const sighting = { lesson_id: same.lesson_id, finding_id: finding.finding_id, seen_on: today };
    await store.transaction((tx) => recordSightings(tx, [sighting]));
    return { proposed: null, note: null };
  }
  if (!answer) return { proposed: null, note: same_as && "The model named a lesson that does not exist." };

  const owner = config.owners[0] ?? (await project.git.identity()).email;
  const ids = new Set([...lessons, ...drafted].map(({ lesson_id }) => lesson_id));
  const draft = composeLesson({ ...answer, owner, lesson_id: newLessonId(answer.rule, ids) }, finding, findings, today);
  if (finding.files.length > 0 && !inScope(draft, { files: finding.files, text: finding.summary }))
    return { proposed: null, note: "The model's scope holds none of the finding's files." };
  try {
    await assertPublishable(store.db, draft);
  } catch (error) {
    if (error instanceof HearsayError && error.kind === "invalid") return { proposed: null, note: error.message };
    throw error;
  }
  const proposed = withProofRuns(draft, await proveLesson(project, draft));
  await proposeChanges(project, MODEL_MAINTAINER, [newLessonChange(proposed)]);
  return { proposed, note: null };
}
