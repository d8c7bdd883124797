import { invalid, notFound } from "../../core/errors.ts";
import { append } from "../../core/lists.ts";
import type { Lesson, LessonProof, LessonProposal } from "../../core/records/lesson.ts";
import type { LinkedFinding } from "../../core/records/lesson-review.ts";
import { closest } from "../../core/text.ts";
import { dateIn } from "../../core/time/calendar.ts";
import { idFromFileName } from "../../domain/lessons/parse.ts";
import { findLessonProof } from "../../domain/lessons/proofs.ts";
import { type LessonFiles, type LoadedLesson, readLessons } from "../../domain/lessons/read.ts";
import type { Project } from "../../domain/project.ts";
import { allFindings, listSightings, type SightedFinding } from "../../store/lesson-reviews.ts";
import type { Db } from "../../store/schema.ts";
import { matchesGlobs } from "../../system/path-scope.ts";
import { withoutBlamedExamples } from "./findings/examples.ts";
import { listWaitingProposals } from "./proposals/waiting.ts";
import { type LessonReader, listLessonReaders } from "./readers.ts";
import { hasPattern, withSightings } from "./sightings.ts";

export interface LessonView extends Lesson {
  file: string;
  proven: boolean;
  /** Why it is proven, or why not. */
  proof_note: string;
  /** Dates of sightings that are in the store, and not yet in the file. */
  waiting_dates: string[];
}

export interface LessonPage extends LessonView {
  proof: LessonProof | null;
  came_back: boolean;
  /** Sightings of mistakes made on or after the day that the lesson was written. */
  recurrences: SightedFinding[];
  given_to: LessonReader[];
  proposals: LessonProposal[];
}

export function getLesson({ lessons, broken }: LessonFiles, id: string): LoadedLesson {
  const lesson = lessons.find(({ lesson_id }) => lesson_id === id);
  if (lesson) return lesson;
  const fault = broken.find(({ file }) => idFromFileName(file) === id);
  if (fault) throw invalid("invalid_lesson", fault.message, fault.hint);
  const ids = lessons.map(({ lesson_id }) => lesson_id);
  const near = closest(id, ids);
  const hint = near ? `Did you mean ${near}?` : "`hearsay lesson list` shows the ids.";
  throw notFound("not_found", `There is no lesson ${id}.`, hint);
}

/** `db` is undefined in a project with no store yet, where nothing has been proved or sighted. */
export async function toLessonView(
  db: Db | undefined,
  loaded: Lesson & { file: string; text?: string },
): Promise<LessonView> {
  const { text: _, ...lesson } = loaded;
  const proof = db && (await findLessonProof(db, lesson));
  const { seen_on } = withSightings(lesson, db ? await listSightings(db, lesson.lesson_id) : []);
  return {
    ...lesson,
    proven: proof?.verdict === "pass",
    proof_note: proof ? `${proof.reason.replace(/^the/, "The").replace(/\.$/, "")}.` : whyUnproven(lesson),
    waiting_dates: seen_on.filter((date) => !lesson.seen_on.includes(date)),
  };
}

function whyUnproven({ verification, evidence }: Lesson): string {
  if (!verification) return "It has no check.";
  if (!evidence.some(({ fix }) => fix)) return "Its evidence names no fix to run the check on.";
  return "Its check has not been run.";
}

export async function findRecurrences(
  db: Db | undefined,
  lesson: Lesson,
  timezone: string,
): Promise<Pick<LessonPage, "came_back" | "recurrences">> {
  const [made = ""] = lesson.seen_on;
  const sightings = db ? await listSightings(db, lesson.lesson_id) : [];
  const recurrences = sightings.filter(({ happened_at }) => dateIn(timezone, new Date(happened_at)) >= made);
  // Later dates that this store knows nothing of were seen by hand, or in another clone.
  const isSeenElsewhere = lesson.seen_on.slice(1).some((date) => !sightings.some(({ seen_on }) => seen_on === date));
  return { came_back: recurrences.length > 0 || isSeenElsewhere, recurrences };
}

export async function showLesson({ root, store: { db }, config }: Project, id: string): Promise<LessonPage> {
  const lesson = getLesson(await readLessons({ root }, config.project.timezone), id);
  return {
    ...(await toLessonView(db, lesson)),
    proof: (await findLessonProof(db, lesson)) ?? null,
    ...(await findRecurrences(db, lesson, config.project.timezone)),
    given_to: await listLessonReaders(db, id),
    proposals: (await listWaitingProposals(db)).filter(({ lesson_id }) => lesson_id === id),
  };
}

/** Maps each finding's id to the ids of the lessons that cite it or have a sighting of it. */
export async function lessonsByFinding(db: Db, lessons: readonly Lesson[]): Promise<Map<string, string[]>> {
  const byFinding = new Map<string, string[]>();
  for (const { lesson_id, evidence } of lessons) {
    const sighted = (await listSightings(db, lesson_id)).map(({ finding_id }) => finding_id);
    for (const id of new Set([...evidence.flatMap(({ finding }) => finding ?? []), ...sighted]))
      append(byFinding, id, lesson_id);
  }
  return byFinding;
}

export async function listFindings(
  { root, store: { db }, config }: Project,
  { kind, pattern, path, limit }: { kind?: string; pattern?: string; path?: string; limit?: number },
): Promise<Array<LinkedFinding & { lessons: string[] }>> {
  const byFinding = await lessonsByFinding(db, (await readLessons({ root }, config.project.timezone)).lessons);
  return withoutBlamedExamples(await allFindings(db))
    .filter((finding) => !kind || finding.kind === kind)
    .filter((finding) => !pattern || hasPattern(finding, pattern))
    .filter(
      ({ files }) => !path || files.some((file) => file === path || matchesGlobs([path.replace(/\/$/, "")], file)),
    )
    .slice(0, limit)
    .map((finding) => ({ ...finding, lessons: byFinding.get(finding.finding_id) ?? [] }));
}
