import { readFile } from "node:fs/promises";
import { z } from "zod";
import { HearsayError } from "../../core/errors.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import type { Actor } from "../../core/roles.ts";
import { inScope } from "../../domain/lessons/scope.ts";
import { askModel } from "../../domain/models/index.ts";
import type { Project } from "../../domain/project.ts";
import { recordLessonDraft } from "../../store/lesson-findings.ts";
import { recordSightings } from "../../store/lesson-sightings.ts";
import type { Db } from "../../store/schema.ts";
import { packageFile } from "../../system/package-files.ts";
import { additionOf, todayIn } from "./add.ts";
import { composeLesson, isSameRule, lessonIdFor, withRuns } from "./compose.ts";
import { dossierOf } from "./draft-input.ts";
import { worthALesson } from "./findings/rank.ts";
import { assertPublishable } from "./private-text.ts";
import { listWaitingProposals, propose } from "./proposals/waiting.ts";
import { proveLesson } from "./proving/prove.ts";
import { lessonsByFinding } from "./views.ts";

/** The model gets this many of the best findings in all, so that a long history is not worked through to its dregs. */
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

/** The model's lessons that wait for a person. Their mistakes can be sighted meanwhile. */
export async function waitingDrafts(db: Db): Promise<Lesson[]> {
  const waiting = (await listWaitingProposals(db)).filter(({ kind }) => kind === "add");
  const drafts = await db.selectFrom("lesson_drafts").select("proposed").execute();
  return drafts.flatMap(({ proposed }) =>
    proposed && waiting.some(({ lesson_id }) => lesson_id === proposed.lesson_id) ? [proposed] : [],
  );
}

/** Asks `models.lessons` about the findings most worth a rule. Returns what a person should know of it. */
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
  const ids = new Set(
    [...lessons, ...earlier.flatMap(({ proposed }) => proposed ?? [])].map(({ lesson_id }) => lesson_id),
  );
  const taken = await lessonsByFinding(store.db, lessons);
  const instructions = await readFile(packageFile("prompts", "lessons.md"), "utf8");
  const shortlist = worthALesson(findings, new Set(taken.keys()), SHORTLIST);
  const notes: string[] = [];

  for (const finding of shortlist.filter(({ finding_id }) => !asked.has(finding_id)).slice(0, config.lessons.drafts)) {
    const { finding_id } = finding;
    project.progress({ message: `Asking the model about ${finding_id}` });
    const question = { instructions, schema: DraftAnswer, ...(await dossierOf(project, finding, lessons)) };
    const result = await askModel(project, { purpose: "lessons", visibility: "public", ...question });
    if (result.outcome === "capped" || result.outcome === "unavailable")
      return [...notes, `Drafting goes on in the next review. ${result.reason}`];
    const { proposed, note }: Outcome =
      result.outcome === "answered"
        ? await takeAnswer(project, result.answer, { finding, findings, lessons, ids })
        : { proposed: null, note: result.reason };
    const row = { finding_id, proposed, note, drafted_on: todayIn(project) };
    await store.transaction((tx) => recordLessonDraft(tx, row));
    if (note) notes.push(`${finding_id} is left for a person. ${note}`);
    if (!proposed) continue;
    lessons.push(proposed);
    ids.add(proposed.lesson_id);
  }
  return notes;
}

async function takeAnswer(
  project: Project,
  { same_as, lesson: said }: z.infer<typeof DraftAnswer>,
  known: { finding: LinkedFinding; findings: readonly LinkedFinding[]; lessons: Lesson[]; ids: Set<string> },
): Promise<Outcome> {
  const { store, config } = project;
  const { finding, findings, lessons, ids } = known;
  const today = todayIn(project);
  const same = lessons.find(({ lesson_id, rule }) => lesson_id === same_as || (said && isSameRule(rule, said.rule)));
  if (same?.status === "retired")
    return { proposed: null, note: `The model repeated ${same.lesson_id}, which is retired.` };
  if (same) {
    const sighting = { lesson_id: same.lesson_id, finding_id: finding.finding_id, seen_on: today };
    await store.transaction((tx) => recordSightings(tx, [sighting]));
    return { proposed: null, note: null };
  }
  if (!said) return { proposed: null, note: same_as && "The model named a lesson that does not exist." };

  const owner = config.owners[0] ?? (await project.git.identity()).email;
  const draft = composeLesson({ ...said, owner, lesson_id: lessonIdFor(said.rule, ids) }, finding, findings, today);
  if (finding.files.length > 0 && !inScope(draft, { files: finding.files, text: finding.summary }))
    return { proposed: null, note: "The model's scope holds none of the finding's files." };
  try {
    await assertPublishable(store.db, draft);
  } catch (error) {
    if (error instanceof HearsayError && error.kind === "invalid") return { proposed: null, note: error.message };
    throw error;
  }
  const proposed = withRuns(draft, await proveLesson(project, draft));
  await propose(project, MODEL_MAINTAINER, [additionOf(proposed)]);
  return { proposed, note: null };
}
