import { count } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import type { Step } from "../../domain/step.ts";
import { latestLessonReview } from "../../store/lesson-reviews.ts";
import { listWaitingProposals } from "./proposals/waiting.ts";
import { reviewLessons, REVIEW_LEASE as subject } from "./review.ts";

/** Reviews whenever `lessons.every` has passed since the last review, by anyone. */
export const lessonReviewStep: Step = {
  name: "lessons",
  role: "maintenance",
  permission: "propose_lessons",
  async survey({ config, store }) {
    const { every } = config.lessons;
    if (!every) return [];
    const last = await latestLessonReview(store.db);
    if (!last || Math.abs(Date.parse(store.now()) - Date.parse(last.reviewed_at)) >= milliseconds(every))
      return [{ subject, action: last ? `review what happened since ${last.reviewed_on}` : "review the history" }];
    const { length } = await listWaitingProposals(store.db);
    const why = `${count(length, "change")} to the lessons to read`;
    return length === 0 ? [] : [{ subject, on: "a person", why, command: "hearsay lesson review" }];
  },
  async run(context) {
    const { range, findings, proposals, broken, notes } = await reviewLessons(context, {});
    const found = `${count(range.commits, "commit")}, ${count(findings.length, "new finding")}, ${count(proposals.length, "proposal")}`;
    return [found, ...broken.map(({ message }) => message), ...notes].join("; ");
  },
};
