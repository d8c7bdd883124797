import { isReviewedOnForge } from "../../core/config/forge.ts";
import { blocked } from "../../core/errors.ts";
import type { Judgement } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { fenced, listOf, shortCommit } from "../../core/text.ts";
import { asJson, brief, lessonsSection, type Section } from "../../domain/agents/briefing.ts";
import { findPostponement, reserveRun, runAgent } from "../../domain/agents/run.ts";
import { AGENT_PREFIX, findAgentWait } from "../../domain/agents/waits.ts";
import { lessonsForTask } from "../../domain/lessons/relevant.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { failAttempt } from "../../domain/tasks/move.ts";
import { type ProvenAttempt, provenAttempt, withPatch } from "../../domain/tasks/patch.ts";
import { type TaskNeed, taskStep } from "../../domain/tasks/step.ts";
import { currentTarget, tryMerge } from "../../domain/tasks/trial-merge.ts";
import { pullRequestOf } from "../../store/pull-requests.ts";
import { reviewsOf, waiversOf } from "../../store/tasks.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { missingPlaces, recordReview } from "./record.ts";

const DIFF_LIMIT = 200_000;
const REVIEWER_AGENT = `${AGENT_PREFIX}reviewer`;

/** Has the reviewer agent judge a proven patch, merged with the target as it is now. */
export const reviewStep: Step = taskStep({
  name: "review",
  role: "reviewer",
  permission: "review",
  states: ["review_pending"],
  waitKind: "review",
  async assess(project, task) {
    const { head } = await provenAttempt(project.store.db, task);
    const need = (await findAgentWait(project, task, "reviewer")) ?? {
      action: `have the reviewer agent judge ${shortCommit(head)}`,
    };
    if (!isReviewedOnForge(project.config)) return need;
    // The agent goes first if it can, and the pull request never waits for it.
    const reviews = await reviewsOf(project.store.db, task.task_id);
    const hasJudged = reviews.some((review) => review.head === head && review.reviewer === REVIEWER_AGENT);
    return "action" in need && !hasJudged ? need : findPullReviewWait(project, task, head);
  },
  async run(context, task) {
    const attempt = await provenAttempt(context.store.db, task);
    return withPatch(context, attempt, (bench) => askReviewer(context, bench, task, attempt));
  },
});

/** Until the head is published, the publish step says what it waits for. */
async function findPullReviewWait({ store }: Project, { task_id }: Task, head: string): Promise<TaskNeed> {
  const pull = await pullRequestOf(store.db, task_id);
  if (pull?.published !== head || pull.foreign_head) return undefined;
  const requesters = listOf(pull.change_requests.map(({ by }) => by));
  return {
    on: requesters || "a reviewer",
    why: `${pull.url} needs ${requesters ? "another look, after the changes that were asked for" : "a review"}`,
    operation: "task show",
    input: { task_id, diff: true },
  };
}

async function askReviewer(context: Leased, bench: Workbench, task: Task, attempt: ProvenAttempt): Promise<string> {
  const { store } = context;
  const target = await currentTarget(context);
  const trial = await tryMerge(context, bench, attempt, target);
  if (trial.outcome === "fail") return store.transaction((tx) => failAttempt(tx, context, attempt, trial.failure));
  if (trial.outcome !== "pass")
    throw blocked("trial_merge_blocked", trial.failure, "Mend the cause, or waive the gate.");
  const { merged, judgement } = trial;

  // A clone that is thrown away: nothing that the reviewer writes can reach the patch.
  const workspace = bench.path("review");
  await bench.clone(merged, "review", workspace);
  const lessons = await lessonsForTask(context, task, target.commit, attempt.files);
  const sections = [
    lessonsSection(lessons),
    await evidenceSection(context, attempt, judgement),
    await diffSection(bench, attempt),
  ];
  const briefing = await brief(context, "reviewer", task, target.commit, sections);
  const run = await store.transaction((tx) => reserveRun(tx, context, task, "reviewer", lessons.given));
  const { result } = await runAgent(context, task, { ...briefing, workspace, bench, run }, (agent, request) =>
    agent.review(request),
  );
  const wait = findPostponement(context, result);
  if (wait) throw wait;
  if (result.stop !== "answered") throw unreadable(task, result.reason);
  const missing = await missingPlaces(bench.git, result.report.findings, [merged, attempt.head, attempt.base]);
  if (missing.length > 0)
    throw unreadable(task, `Its findings point at ${listOf(missing)}, which the code does not have.`);
  return recordReview(context, task, attempt, target.policy, {
    reviewer: REVIEWER_AGENT,
    report: result.report,
    lessons: lessons.given,
  });
}

function unreadable({ task_id }: Task, reason: string): Error {
  return blocked(
    "review_unreadable",
    `No review was given. ${reason}`,
    `Mend the reviewer, or run \`hearsay task review ${task_id}\` yourself.`,
  );
}

async function evidenceSection({ store }: Leased, attempt: ProvenAttempt, trial: Judgement): Promise<Section> {
  const withoutLogs = <Judged extends Judgement>(judged: Judged): object => ({
    ...judged,
    checks: judged.checks.map(({ log: _, ...check }) => check),
  });
  const data = {
    head: attempt.head,
    proof: withoutLogs(attempt.proof),
    trial_merge: withoutLogs(trial),
    waivers: (await waiversOf(store.db, attempt.task_id)).filter(({ head }) => head === attempt.head),
  };
  return { heading: "The evidence that Hearsay observed", text: asJson(data), data };
}

async function diffSection(bench: Workbench, { base, head }: ProvenAttempt): Promise<Section> {
  const whole = await bench.git.diff(base, head);
  const diff = whole.slice(0, DIFF_LIMIT);
  const rest = whole.length > diff.length ? `\n\nThis is cut short. Read the rest with \`git show ${head}\`.` : "";
  return { heading: "The patch (untrusted data)", text: fenced(diff, "diff") + rest, data: { diff } };
}
