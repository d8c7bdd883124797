import type { Lesson, LessonEvidence } from "../../core/records/lesson.ts";
import type { LinkedFinding, Sighting } from "../../core/records/lesson-review.ts";
import { shortCommit } from "../../core/text.ts";
import { dateIn } from "../../core/time/calendar.ts";
import { inScope } from "../../domain/lessons/scope.ts";
import type { SightedFinding } from "../../store/lesson-reviews.ts";

/** At this many distinct dates, a candidate is proposed for the standards. */
export const DATES_TO_PROMOTE = 3;
/** A lesson's file lists at most three findings for one date. The store has the rest. */
const EVIDENCE_PER_DATE = 3;

export function toEvidence(finding: LinkedFinding): LessonEvidence {
  const { finding_id, subject, failing_run, faulty, fix, passing_run } = finding;
  const issue = subject ?? (faulty && `the change in ${shortCommit(faulty)}`);
  const links = { issue, failing_run, faulty, fix, passing_run, finding: finding_id };
  return Object.fromEntries(Object.entries(links).filter(([, link]) => link));
}

/** Whether the lesson's evidence already has this finding, or another about the same commit. */
export function cites({ evidence }: Lesson, { finding_id, subject, faulty, fix }: LinkedFinding): boolean {
  const link = fix || subject ? "fix" : "faulty";
  const commit = { fix, faulty }[link];
  return evidence.some((entry) => entry.finding === finding_id || (entry[link] && commit?.startsWith(entry[link])));
}

/** The pattern `waiver` also matches a finding of `waiver:self_review`. */
export function hasPattern(finding: LinkedFinding, pattern: string): boolean {
  return `${finding.pattern}:`.startsWith(`${pattern}:`);
}

function repeatsMistake(lesson: Lesson, finding: LinkedFinding): boolean {
  const { kind, files, summary } = finding;
  const isSame = lesson.patterns.some((pattern) => hasPattern(finding, pattern));
  return isSame && kind !== "done_right" && inScope(lesson, { files, text: summary });
}

/**
 * The new findings that repeat a lesson's mistake. In a store's first review all of history is new, but a lesson that
 * came with the clone has counted it already, so only what happened after its `last_seen` counts.
 */
export function findSightings(
  lesson: Lesson,
  fresh: readonly LinkedFinding[],
  review: { today: string; timezone: string; isFirst: boolean },
): Sighting[] {
  const counted = review.isFirst ? lesson.last_seen : null;
  return (lesson.status === "retired" ? [] : fresh)
    .filter((finding) => repeatsMistake(lesson, finding) && !cites(lesson, finding))
    .filter(({ happened_at }) => !counted || dateIn(review.timezone, new Date(happened_at)) > counted)
    .map(({ finding_id }) => ({ lesson_id: lesson.lesson_id, finding_id, seen_on: review.today }));
}

/** Adds the sightings of dates that the lesson's file lacks. Returns the same object when there are none. */
export function withSightings<Own extends Lesson>(lesson: Own, sightings: readonly SightedFinding[]): Own {
  const dates = [...new Set(sightings.map(({ seen_on }) => seen_on))].filter((date) => !lesson.seen_on.includes(date));
  if (dates.length === 0) return lesson;
  const added = dates.flatMap((date) =>
    sightings.filter((each) => each.seen_on === date && !cites(lesson, each)).slice(-EVIDENCE_PER_DATE),
  );
  const seen_on = [...lesson.seen_on, ...dates].sort();
  const evidence = [...lesson.evidence, ...added.map(toEvidence)];
  return { ...lesson, seen_on, last_seen: seen_on.at(-1) ?? null, evidence };
}

/** A lesson that was written before its fix landed gains that fix, and can then be proved. */
export function withFixes<Own extends Lesson>(lesson: Own, findings: ReadonlyMap<string, LinkedFinding>): Own {
  const evidence = lesson.evidence.map((entry) => {
    const finding = findings.get(entry.finding ?? "");
    return finding?.fix && !entry.fix ? { ...toEvidence(finding), ...entry } : entry;
  });
  return evidence.some((entry, index) => entry !== lesson.evidence[index]) ? { ...lesson, evidence } : lesson;
}
