import { targetRef } from "../../adapters/forges/git/refs.ts";
import type { LessonChange, LessonProposal } from "../../core/records/lesson.ts";
import type { LessonReview, LinkedFinding } from "../../core/records/lesson-review.ts";
import { type BrokenLesson, type LoadedLesson, readLessons } from "../../domain/lessons/read.ts";
import { todayIn } from "../../domain/project.ts";
import type { Leased } from "../../domain/step.ts";
import { saveLessonProposal } from "../../store/lesson-proposals.ts";
import {
  allFindings,
  latestLessonReview,
  linkSightingToProposal,
  listSightings,
  recordFindings,
  recordLessonReview,
  recordSightings,
} from "../../store/lesson-reviews.ts";
import { newId } from "../../system/ids.ts";
import { sightingChange } from "./add.ts";
import { draftLessons, listWaitingDrafts } from "./draft.ts";
import { withoutBlamedExamples } from "./findings/examples.ts";
import { findInGit, findRebased, type GitFindings, type GivenRange } from "./findings/from-git.ts";
import { findInStore } from "./findings/from-store.ts";
import { findHotspots, type Hotspot, rankForLessons } from "./findings/rank.ts";
import { hygieneChanges } from "./hygiene/index.ts";
import { promotionChange } from "./proposals/edits.ts";
import { listWaitingProposals, proposeChanges } from "./proposals/waiting.ts";
import { proveLesson } from "./proving/prove.ts";
import { DATES_TO_PROMOTE, findSightings, toEvidence, withFixes, withSightings } from "./sightings.ts";
import { lessonsByFinding } from "./views.ts";

/** The lease under which a review runs, so that there is one at a time. */
export const REVIEW_LEASE = "lessons";
const MAX_SHOWN = 5;

export interface ReviewResult extends Pick<GitFindings, "range" | "releases" | "notes"> {
  review_id: string;
  reviewed_on: string;
  /** Only those that no earlier review had found. */
  findings: LinkedFinding[];
  /** `hotspots` and `worth_a_lesson` come from the findings of all reviews so far. */
  hotspots: Hotspot[];
  worth_a_lesson: LinkedFinding[];
  /** Every waiting proposal, also those of earlier reviews. */
  proposals: LessonProposal[];
  broken: BrokenLesson[];
}

export async function reviewLessons(context: Leased, given: GivenRange): Promise<ReviewResult> {
  const { store, config, root, actor } = context;
  const { db } = store;
  const previous = await latestLessonReview(db);
  const history = await findInGit(context, given, previous?.reached ?? undefined);
  const found = [...history.findings, ...(await findInStore(db))];
  const { lessons, broken } = await readLessons({ root }, config.project.timezone);
  const known = [...lessons, ...(await listWaitingDrafts(db))];
  const today = todayIn(context);
  const rebased = await findRebased(context.git, history.findings, await allFindings(db), history.range.to);
  const review: LessonReview = {
    review_id: newId("m"),
    from_commit: history.range.from,
    to_commit: history.range.to,
    reached: history.reached,
    commits: history.range.commits,
    reviewed_on: today,
    reviewed_at: store.now(),
    reviewed_by: actor.id,
  };

  // A finding is new only once, so its sightings have to be stored in the same transaction.
  const findings = await store.transaction(async (tx) => {
    const fresh = await recordFindings(tx, found);
    const firstSeen = fresh.filter(({ finding_id }) => !rebased.has(finding_id));
    const when = { today, timezone: config.project.timezone, isFirst: !previous };
    for (const lesson of known) {
      const sighted = await listSightings(tx, lesson.lesson_id);
      const evidence = [...lesson.evidence, ...sighted.map(toEvidence)];
      await recordSightings(tx, findSightings({ ...lesson, evidence }, firstSeen, when));
    }
    await recordLessonReview(tx, review);
    return fresh;
  });

  // Everything below is derived from the store, so after a crash the next review does it.
  const all = await allFindings(db);
  const notes = [...history.notes, ...(await draftLessons(context, known, all))];
  await proposeUpdates(context, lessons, all);
  const taken = await lessonsByFinding(db, [...lessons, ...(await listWaitingDrafts(db))]);
  return {
    review_id: review.review_id,
    reviewed_on: today,
    range: history.range,
    releases: history.releases,
    findings: withoutBlamedExamples(findings, all),
    hotspots: findHotspots(all)
      .filter(({ times }) => times > 1)
      .slice(0, MAX_SHOWN),
    worth_a_lesson: rankForLessons(all, new Set(taken.keys()), MAX_SHOWN),
    proposals: await listWaitingProposals(db),
    broken,
    notes,
  };
}

async function proposeUpdates(
  context: Leased,
  lessons: LoadedLesson[],
  findings: readonly LinkedFinding[],
): Promise<void> {
  const { store, actor } = context;
  const byId = new Map(findings.map((finding) => [finding.finding_id, finding]));
  const canProve = await context.git.findCommit(targetRef(context.config));
  const changes: LessonChange[] = [];
  for (const lesson of lessons.filter(({ status }) => status !== "retired")) {
    const updated = withFixes(withSightings(lesson, await listSightings(store.db, lesson.lesson_id)), byId);
    if (canProve) await proveLesson(context, updated);
    if (updated !== lesson) changes.push(sightingChange(lesson, updated));
    if (updated.status === "candidate" && updated.seen_on.length >= DATES_TO_PROMOTE)
      changes.push(await promotionChange(context, updated));
  }
  const proposals = await proposeChanges(context, actor, [...changes, ...(await hygieneChanges(context, lessons))]);
  await store.transaction(async (tx) => {
    for (const waiting of await listWaitingProposals(tx)) {
      const { kind, lesson_id } = waiting;
      const isDue = changes.some((change) => change.kind === kind && change.lesson_id === lesson_id);
      if (kind === "promote" && !isDue)
        await saveLessonProposal(tx, { ...waiting, status: "superseded", note: "the lesson is no longer due" });
    }
    for (const { kind, lesson_id, proposal_id } of proposals) {
      const lesson = lessons.find((each) => each.lesson_id === lesson_id);
      if (kind !== "sighting" || !lesson) continue;
      for (const sighting of await listSightings(tx, lesson_id))
        if (!lesson.seen_on.includes(sighting.seen_on)) await linkSightingToProposal(tx, sighting, proposal_id);
    }
  });
}
