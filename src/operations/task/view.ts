import { isReviewedOnForge } from "../../core/config/forge.ts";
import type { Move } from "../../core/records/cluster.ts";
import type { GivenLesson } from "../../core/records/common.ts";
import type { Judgement, Proof, Verification, Waiver } from "../../core/records/evidence.ts";
import type { PullRequest } from "../../core/records/pull-request.ts";
import type { AgentRun, Attempt, Review, Task } from "../../core/records/task.ts";
import type { WaitOperation } from "../../core/records/wait.ts";
import type { Permission } from "../../core/roles.ts";
import { isAgent } from "../../domain/agents/waits.ts";
import { totalCost } from "../../domain/budget.ts";
import { lessonsForTask } from "../../domain/lessons/relevant.ts";
import type { Project } from "../../domain/project.ts";
import { stateTag } from "../../domain/state-tag.ts";
import { countingReviews, currentApproval, listGates, SELF_REVIEW } from "../../domain/tasks/approval.ts";
import {
  findBlocker,
  isWaivable,
  permissionFor,
  readTaskFacts,
  TASK_ACTIONS,
  type TaskAction,
  type TaskFacts,
} from "../../domain/tasks/eligibility.ts";
import { targetHead, withPatch } from "../../domain/tasks/patch.ts";
import { currentTarget } from "../../domain/tasks/trial-merge.ts";
import { type Agenda, readAgenda } from "../../engine/agenda.ts";
import { STEPS } from "../../engine/steps.ts";
import { attemptsOf, trialMergesOf } from "../../store/attempts.ts";
import { getDecision } from "../../store/decisions.ts";
import { historyOf } from "../../store/moves.ts";
import { pullRequestOf } from "../../store/pull-requests.ts";
import { getTask, reviewsOf, verificationsOf, waiversOf } from "../../store/tasks.ts";

interface TaskChoices {
  /** The actions to offer: nothing blocks them, and they would change something. */
  actions: Array<{ name: TaskAction; permission: Permission }>;
  /** The gates that stand in the way, and that an owner could waive. */
  waivable: string[];
}

type View = Omit<TaskView, keyof TaskChoices>;

export interface TaskView extends Task, TaskChoices {
  /** Of the latest attempt. */
  head: string | null;
  /** Null until there is a patch. */
  state_tag: string | null;
  proof: Proof | null;
  workspace: string | null;
  trial_merge: (Judgement & { target: string }) | null;
  /** With `forge`, the pull request is the review, and a program's approval is only advice. */
  reviewed_on: "hearsay" | "forge";
  approval: { head: string; by: string; at: string } | null;
  pull_request: Pick<
    PullRequest,
    "number" | "url" | "state" | "foreign_head" | "objection" | "skipped_checks" | "change_requests"
  > | null;
  /** For whoever works on it or reviews it now. Each attempt, review and run has those that it was given. */
  lessons: GivenLesson[];
  /** Those that the model which wrote the decision was given. */
  decision_lessons: GivenLesson[];
  attempts: Array<Omit<Attempt, "lease_token">>;
  agent_runs: AgentRun[];
  /** What the budget counts for this task: a run of unknown cost counts as all that was reserved for it. */
  spent_usd: number;
  reviews: Review[];
  waivers: Waiver[];
  verifications: Verification[];
  history: Move[];
  pending: Agenda;
  diff?: string;
}

/** Everything that is known of one task. */
export async function viewTask(project: Project, id: string, withDiff = false): Promise<TaskView> {
  const { db } = project.store;
  const task = await getTask(db, id);
  const attempts = await attemptsOf(db, task.task_id);
  const latest = attempts.at(-1);
  const reviews = await reviewsOf(db, task.task_id);
  const pull = await pullRequestOf(db, task.task_id);
  const approval = latest && !pull?.foreign_head && (await approvalOf(project, task, latest, reviews));
  const trial = latest && (await trialMergesOf(db, latest.attempt_id)).at(-1);
  const agent_runs = await db
    .selectFrom("agent_runs")
    .selectAll()
    .where("task_id", "=", task.task_id)
    .orderBy("started_at")
    .execute();
  const head = latest?.head ?? null;
  const view = {
    ...task,
    head,
    state_tag: head && stateTag(task.task_id, head),
    proof: latest?.proof ?? null,
    workspace: latest?.workspace ?? null,
    trial_merge: trial ? { ...trial.judgement, target: trial.target } : null,
    reviewed_on: isReviewedOnForge(project.config) ? ("forge" as const) : ("hearsay" as const),
    approval: approval ? { head: approval.head, by: approval.reviewer, at: approval.reviewed_at } : null,
    pull_request: pull ? summarizePull(pull) : null,
    lessons: await currentLessons(project, task, latest),
    decision_lessons: (await getDecision(db, task.decision_id)).lessons ?? [],
    attempts: attempts.map(({ lease_token: _, ...attempt }) => attempt),
    agent_runs,
    spent_usd: totalCost(agent_runs),
    reviews,
    waivers: await waiversOf(db, task.task_id),
    verifications: await verificationsOf(db, task.task_id),
    history: (await historyOf(db, task.cluster_id)).filter(({ task_id }) => task_id === task.task_id),
    pending: await readAgenda(project, STEPS, task.task_id),
    diff:
      withDiff && latest && head
        ? await withPatch(project, latest, (bench) => bench.git.diff(latest.base, head))
        : undefined,
  };
  return { ...view, ...(await taskChoices(project, view)) };
}

function summarizePull(pull: PullRequest): TaskView["pull_request"] {
  const { number, url, state, foreign_head, objection, skipped_checks, change_requests } = pull;
  return { number, url, state, foreign_head, objection, skipped_checks, change_requests };
}

async function currentLessons(project: Project, task: Task, latest: Attempt | undefined): Promise<GivenLesson[]> {
  if (task.status === "implementing") return latest?.lessons ?? [];
  if (task.status !== "review_pending") return [];
  return (await lessonsForTask(project, task, await targetHead(project), latest?.files)).given;
}

async function approvalOf(
  project: Project,
  task: Task,
  attempt: Attempt,
  reviews: Review[],
): Promise<Review | undefined> {
  // Once it has landed, a later change of policy does not undo the approval that it landed under.
  if (task.landed)
    return countingReviews(project.config, reviews).findLast(
      ({ head, report }) => head === attempt.head && report.verdict === "approve",
    );
  if (reviews.length === 0 || task.ended_at) return undefined;
  return currentApproval(project.config, project.store.db, task, attempt, (await currentTarget(project)).policy);
}

async function taskChoices(project: Project, view: View): Promise<TaskChoices> {
  if (view.ended_at) return { actions: [], waivable: [] };
  const facts = { ...(await readTaskFacts(project, project.store.db, view)), isApproved: view.approval !== null };
  const { attempt, pull } = facts;
  const isJudged = view.proof !== null && attempt?.status !== "submitted";
  const waivable = isJudged && !findBlocker("waive", facts) ? listOpenGates(view, facts) : [];
  const waitsFor = (operation: WaitOperation): boolean =>
    view.pending.waiting.some((wait) => wait.operation === operation);
  const isPointless: Partial<Record<TaskAction, boolean>> = {
    start: !waitsFor("task start"),
    publish: Boolean(pull?.url) && !waitsFor("task publish"),
    approve: view.reviewed_on === "forge",
    prove: !isJudged,
    waive: waivable.length === 0,
  };
  // Whoever holds the lease is the only writer. Cancelling revokes it.
  const candidates: TaskAction[] = view.pending.running.length > 0 ? ["cancel"] : TASK_ACTIONS;
  const names = candidates.filter((name) => !isPointless[name] && !findBlocker(name, facts));
  return { actions: names.map((name) => ({ name, permission: permissionFor(name) })), waivable };
}

function listOpenGates(view: View, facts: TaskFacts): string[] {
  const { status, head, proof, trial_merge, verifications, attempts, waivers } = view;
  const gates = listGates([proof, trial_merge, ...verifications.map(({ judgement }) => judgement)]);
  const hasPersonWorked = attempts.some((attempt) => attempt.head && !isAgent(attempt.worker));
  if (status === "review_pending" && hasPersonWorked) gates.push(SELF_REVIEW);
  const isWaived = (gate: string): boolean => waivers.some((waiver) => waiver.head === head && waiver.gate === gate);
  return gates.filter((gate) => isWaivable(gate, facts) && !isWaived(gate));
}
