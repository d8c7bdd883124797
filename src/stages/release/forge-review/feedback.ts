import { listChangeRequests } from "../../../adapters/forges/reviews.ts";
import { inert } from "../../../core/control-characters.ts";
import type { CheckResult, LineComment, PullReview, ReviewsAndChecks } from "../../../core/ports/forge.ts";
import type { Finding, Review } from "../../../core/records/task.ts";
import { forgeActorId } from "../../../core/roles.ts";
import { listOf, oneLine } from "../../../core/text.ts";
import { draftReview, FAILED_CHECKS, sendBack } from "../../../domain/tasks/reviews.ts";
import { currentTarget } from "../../../domain/tasks/trial-merge.ts";
import { updatePullRequest } from "../../../store/pull-requests.ts";
import { addReview } from "../../../store/tasks.ts";
import { mayWrite, type ReviewSync } from "./review-sync.ts";
import { keepWriters, reviewKey } from "./reviewers.ts";

/** A matrix fails in many jobs at once, and mostly for one reason. */
const MOST_CHECKS_READ = 5;

interface Feedback {
  reviewer: string;
  forge_id: string;
  /** A sentence that quotes nobody. */
  headline: string;
  findings: Finding[];
}

/**
 * Records the requests for changes and the failed checks that the worker has not had yet, and fails the attempt, if it
 * has not failed already. `verdicts` are the writers' current ones. Says what happened, if the task moved.
 */
export async function passOnFeedback(
  sync: ReviewSync,
  said: ReviewsAndChecks,
  verdicts: readonly PullReview[],
): Promise<string | undefined> {
  const { context, task, published, handled } = sync;
  const feedback = [...(await readRequests(sync, said.reviews, verdicts)), ...(await readFaults(sync, said.checks))];
  if (feedback.length === 0) return undefined;
  const { policy } = await currentTarget(context);
  const reviews: Review[] = [];
  for (const { reviewer, forge_id, findings } of feedback) {
    const report = { verdict: "request_changes" as const, findings, risks: [], recommendation: null };
    reviews.push(await draftReview(context, task, published, policy, { reviewer, forge_id, report, lessons: [] }));
  }
  return context.store.transaction(async (tx) => {
    await updatePullRequest(tx, task.task_id, { judged: handled });
    for (const review of reviews) await addReview(tx, review);
    const [review] = reviews;
    const failure = feedback.map(({ headline }) => headline).join(" ");
    return review && published.status === "proven"
      ? sendBack(tx, context, { task, attempt: published, review }, failure)
      : undefined;
  });
}

async function readRequests(
  sync: ReviewSync,
  all: readonly PullReview[],
  verdicts: readonly PullReview[],
): Promise<Feedback[]> {
  const { forge, pull, handled } = sync;
  const isNew = (review: PullReview): boolean => handled[reviewKey(review)] !== "passed_on";
  const requests = listChangeRequests(verdicts).filter(isNew);
  const [first] = requests;
  if (!first) return [];

  // People comment on single lines first, and then ask for changes with "see above". Some ask twice.
  const requestOf = ({ by }: PullReview): PullReview | undefined => requests.find((request) => request.by === by);
  const belongs = (review: PullReview, index: number): boolean =>
    requests.includes(review) ||
    ((review.verdict === "comment" || (review.verdict === "request_changes" && requestOf(review) !== undefined)) &&
      !all.slice(index).some(({ by, verdict }) => by === review.by && verdict === "approve"));
  const parts = await keepWriters(sync, all.filter(belongs).filter(isNew));
  const comments = await forge.lineComments(pull, parts);
  for (const part of parts) handled[reviewKey(part)] = "passed_on";

  return requests.map((request) => ({
    reviewer: forgeActorId(sync.forge.kind, request.by),
    forge_id: reviewKey(request),
    headline: `${forgeActorId(sync.forge.kind, request.by)} asked for changes.`,
    findings: parts
      .filter((part) => (requestOf(part) ?? first) === request)
      .flatMap((part) => toFindings(sync, part, comments, part.by === request.by ? undefined : part.by)),
  }));
}

function toFindings(
  { pull }: ReviewSync,
  review: PullReview,
  comments: readonly LineComment[],
  from?: string,
): Finding[] {
  const text = { message: review.text, isOutdated: review.head !== pull.head };
  const said: Array<Finding & Partial<LineComment>> = [text, ...comments.filter((each) => each.review === review.id)];
  return said
    .filter(({ message }) => message.trim() !== "")
    .map(({ message, file, line, isOutdated, isOnOldSide }) => {
      const marks = [
        from && `from ${from}`,
        isOutdated && "outdated: written on an earlier patch",
        isOnOldSide && "the line is in the code before the patch",
      ].filter(Boolean);
      return { message: inert(marks.length > 0 ? `(${marks.join("; ")}) ${message}` : message), file, line };
    });
}

async function readFaults(sync: ReviewSync, checks: readonly CheckResult[]): Promise<Feedback[]> {
  const { forge, published, handled } = sync;
  const failed = checks.flatMap(({ name, fault }) =>
    fault && !handled[`check-${fault.id}`] ? { name, ...fault } : [],
  );
  if (failed.length === 0) return [];
  // What fails without the patch too is not the worker's to mend, and would only use up the attempts.
  const failingAnyway = (await forge.checksOf(published.base))
    .filter(({ fault }) => fault)
    .map(({ name }) => jobName(name));

  const [names, findings]: [string[], Finding[]] = [[], []];
  for (const { id, name, read } of failed) {
    handled[`check-${id}`] = "ignored";
    const fault = failingAnyway.includes(jobName(name)) ? undefined : await read();
    if (!fault || (fault.postedBy && !(await mayWrite(sync, fault.postedBy)))) continue;
    handled[`check-${id}`] = "passed_on";
    const label = oneLine(name, 160);
    const details = names.push(label) <= MOST_CHECKS_READ ? fault.findings : [];
    if (details.length === 0) findings.push({ message: `${label} failed.` });
    findings.push(...details.map((finding) => ({ ...finding, message: inert(`${label}: ${finding.message}`) })));
  }
  if (names.length === 0) return [];
  const headline = `On the pull request, ${oneLine(listOf(names), 300)} failed.`;
  return [{ reviewer: FAILED_CHECKS, forge_id: `checks-${published.head}`, headline, findings }];
}

/** Gitea Actions ends a status's name with the event, which for the target is another one. */
function jobName(check: string): string {
  return check.replace(/ \((?:push|pull_request)\)$/, "");
}
