import { count, listOf } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import type { Pending, Step } from "../../domain/step.ts";
import { latestLessonReview } from "../../store/lesson-reviews.ts";
import { checkoutWait, whyFilesWait } from "../../system/checkout/drift.ts";
import { POLICY_FOLDER } from "../../system/policy.ts";
import {
  compareWaitingProposals,
  listWaitingProposals,
  type ProposalComparison,
  syncProposals,
} from "./proposals/waiting.ts";
import { REVIEW_LEASE, reviewLessons } from "./review.ts";

/** Runs a review when `lessons.every` has passed since the last one, also one that a person ran. */
export const lessonReviewStep: Step = {
  name: "lessons",
  role: "maintenance",
  permission: "propose_lessons",
  async survey(project) {
    const { config, store } = project;
    const { every } = config.lessons;
    const subject = REVIEW_LEASE;
    if (!every) return [];
    const last = await latestLessonReview(store.db);
    if (!last || Math.abs(Date.parse(store.now()) - Date.parse(last.reviewed_at)) >= milliseconds(every)) {
      const action = last ? `review what happened since ${last.reviewed_on}` : "review the history";
      // A review reads the lessons and cases on disk.
      return [{ subject, ...(checkoutWait("the review", whyFilesWait(project, [POLICY_FOLDER])) ?? { action }) }];
    }
    const { length } = await listWaitingProposals(store.db);
    const why = `${count(length, "change")} to the lessons to read`;
    return length === 0
      ? []
      : [{ subject, kind: "follow_up", on: "a person", why, operation: "lesson review", input: {} }];
  },
  async run(context) {
    const { range, findings, proposals, broken, notes } = await reviewLessons(context, {});
    const found = `${count(range.commits, "commit")}, ${count(findings.length, "new finding")}, ${count(proposals.length, "proposal")}`;
    return [found, ...broken.map(({ message }) => message), ...notes].join("; ");
  },
};

function toPending({ proposal, hasArrived, changed }: ProposalComparison): Pending {
  const { proposal_id: subject, kind, lesson_id, needs_owner, owner, offered } = proposal;
  if (hasArrived) return { subject, action: `record that its change to ${lesson_id} has arrived` };
  const wait = { subject, kind: "lesson", on: needs_owner.length > 0 ? owner : "a person" } as const;
  const what = `a proposal for the lesson ${lesson_id} (${kind})`;
  if (changed.length > 0 && !offered)
    return { ...wait, why: `${what}; ${listOf(changed)} changed since`, operation: "lesson review", input: {} };
  return {
    ...wait,
    why: offered ? `${what}, offered as ${offered}` : what,
    operation: "lesson proposals",
    input: { ids: [subject] },
  };
}

/** Lists the waiting proposals, and marks one as applied once the files have its change. It never edits a file. */
export const lessonProposalStep: Step = {
  name: "lesson-proposal",
  role: "maintenance",
  permission: "propose_lessons",
  survey: async (project, subject) =>
    subject === undefined || subject.startsWith("lp-") ? (await compareWaitingProposals(project)).map(toPending) : [],
  async run(context) {
    await syncProposals(context);
    return "its change has arrived, so it is applied";
  },
};
