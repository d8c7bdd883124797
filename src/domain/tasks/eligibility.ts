import type { Config } from "../../core/config/config.ts";
import { isReviewedOnForge } from "../../core/config/forge.ts";
import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import { type HearsayError, refused } from "../../core/errors.ts";
import { illegalMove, type State, WORK_STATES } from "../../core/lifecycle.ts";
import type { PullRequest } from "../../core/records/pull-request.ts";
import type { Attempt, Task } from "../../core/records/task.ts";
import type { Permission } from "../../core/roles.ts";
import { listOf } from "../../core/text.ts";
import { latestAttempt } from "../../store/attempts.ts";
import { linkedAttempt } from "../../store/links.ts";
import { pullRequestOf } from "../../store/pull-requests.ts";
import type { Db } from "../../store/schema.ts";
import { reviewsOf } from "../../store/tasks.ts";
import { type Act, isSwitchedOff, switchedOffError } from "../outward/door.ts";
import type { Project } from "../project.ts";
import { currentApproval, PLAN_GATES } from "./approval.ts";
import { hasBase, type Target } from "./trial-merge.ts";

/** All that the rules below look at. */
export interface TaskFacts {
  config: Config;
  task: Task;
  /** The latest attempt. */
  attempt: Attempt | undefined;
  /** The attempt stands for a person's merged fix. */
  isLinked: boolean;
  /** A review has asked for changes to the attempt's head. */
  isSentBack: boolean;
  pull: PullRequest | undefined;
  /** Whether an approval holds for the target as it is now. Unknown until the caller has read that from git. */
  isApproved?: boolean;
}

interface Rule {
  permission: Permission;
  /** Completes "… so it cannot": "be merged". */
  verb: string;
  states: readonly State[];
  /** The hint when the task is in another state. */
  hint?: string;
  /** The outward act that it leads to, whose autonomy switch must not be off. */
  act?: Act;
  /** Any other reason to refuse. `true` is a state in which the action makes no sense. */
  refusal?(facts: TaskFacts): HearsayError | boolean | undefined;
}

const RULES = {
  start: {
    permission: "decide",
    verb: "be started",
    states: ["accepted", "implementing", "review_pending"],
    act: "start_agent",
  },
  approve: { permission: "review", verb: "be reviewed", states: ["review_pending"] },
  request_changes: {
    permission: "review",
    verb: "be reviewed",
    states: ["implementing", "review_pending", "release_ready"],
    refusal: ({ task, attempt }) =>
      task.status === "implementing" ? attempt?.status !== "blocked" : task.landed !== null,
  },
  publish: {
    permission: "release",
    verb: "be published",
    states: ["review_pending", "release_ready"],
    act: "publish",
    refusal: refusePublishing,
  },
  merge: { permission: "release", verb: "be merged", states: ["release_ready"], act: "merge", refusal: refuseMerging },
  prove: {
    permission: "check",
    verb: "be proven again",
    states: ["implementing", "release_ready", "released"],
    refusal: (facts) => !isProofOpen(facts) || refuseWithoutPatch(facts),
  },
  waive: {
    permission: "waive",
    verb: "have a gate waived",
    states: ["implementing", "review_pending", "release_ready", "released"],
    refusal: refuseWithoutPatch,
  },
  release: {
    permission: "release",
    verb: "be released",
    states: ["release_ready", "released"],
    refusal: ({ task: { task_id, status, landed } }) =>
      !landed && illegalMove(task_id, status, "be released unmerged", `Run \`hearsay task merge ${task_id}\` first.`),
  },
  attest: { permission: "waive", verb: "be attested", states: ["released"] },
  rollback: {
    permission: "release",
    verb: "be rolled back",
    states: ["release_ready", "rollback_required"],
    hint: "Only a merged fix that is unreleased, or fails in its release, can be.",
    refusal: ({ task }) => !task.landed,
  },
  cancel: {
    permission: "decide",
    verb: "be cancelled",
    states: WORK_STATES,
    refusal: ({ task: { task_id, status, landed } }) =>
      landed !== null &&
      illegalMove(task_id, status, "be cancelled once merged", `Run \`hearsay task rollback ${task_id}\`.`),
  },
} satisfies Record<string, Rule>;

export type TaskAction = keyof typeof RULES;
export const TASK_ACTIONS = Object.keys(RULES) as TaskAction[];

export function permissionFor(action: TaskAction): Permission {
  return RULES[action].permission;
}

export function statesFor(action: TaskAction): readonly State[] {
  return RULES[action].states;
}

/** What blocks an action on a task, if anything does. The engine, the operations and the dashboard's buttons all ask. */
export function findBlocker(action: TaskAction, facts: TaskFacts): HearsayError | undefined {
  const { states, act, refusal }: Rule = RULES[action];
  const found = !states.includes(facts.task.status) || refusal?.(facts);
  if (found) return found === true ? wrongState(action, facts.task) : found;
  return act && isSwitchedOff(facts.config, act) ? switchedOffError(act) : undefined;
}

function wrongState(action: TaskAction, { task_id, status }: Task): HearsayError {
  const { verb, hint }: Rule = RULES[action];
  return illegalMove(task_id, status, verb, hint);
}

/** A linked fix is merged before it is proven, so its proof stays open until a release is verified. */
export function isProofOpen({ task: { status }, attempt, isLinked }: TaskFacts): boolean {
  if (status === "implementing") return true;
  return (status === "release_ready" || status === "released") && isLinked && attempt?.status !== "proven";
}

/** Once a proven fix is released, only a gap in its cases can be waived. */
export function isWaivable(gate: string, facts: TaskFacts): boolean {
  return facts.task.status !== "released" || isProofOpen(facts) || PLAN_GATES.includes(gate);
}

function refuseWithoutPatch({ task: { task_id }, attempt, isSentBack }: TaskFacts): HearsayError | undefined {
  if (isSentBack)
    return refused(
      "changes_requested",
      `A review sent the latest patch of ${task_id} back.`,
      "It takes a new attempt.",
    );
  if (attempt?.head) return undefined;
  return refused(
    "no_patch",
    `The latest attempt at ${task_id} has offered no patch.`,
    `See \`hearsay task show ${task_id}\`.`,
  );
}

function refusePublishing({ config, task, isApproved }: TaskFacts): HearsayError | boolean {
  if (task.status === "review_pending") return !isReviewedOnForge(config);
  if (config.forge.kind === "git") return noForge();
  return task.landed !== null || (isApproved === false && notPublishable(task));
}

export function noForge(): HearsayError {
  return refused("no_forge", "There is no forge to publish to.", `Set forge.kind to ${listOf(FORGE_KINDS, "or")}.`);
}

export function notPublishable({ task_id }: Task): HearsayError {
  return refused(
    "not_publishable",
    `The target has changed: it has the patch of ${task_id} already, or no longer fits its approval.`,
    "Run `hearsay run --once`.",
  );
}

function refuseMerging({ config, task, attempt, pull, isApproved }: TaskFacts): HearsayError | boolean {
  if (task.landed) return true;
  const see = `See \`hearsay task show ${task.task_id}\`.`;
  if (isApproved === false)
    return refused(
      "approval_void",
      "The approval no longer holds: the policy has changed since the review, or the target was rewritten.",
      see,
    );
  if (config.forge.kind === "git") return false;
  if (!pull || pull.published !== attempt?.head)
    return refused("merge_refused", `${task.task_id} is not published; \`hearsay task publish\` does that.`, see);
  return pull.foreign_head !== null && refused("merge_refused", `${pull.url} was not merged: ${pull.objection}.`, see);
}

/** With `target`, the facts also say whether the approval holds. */
export async function readTaskFacts(project: Project, db: Db, task: Task, target?: Target): Promise<TaskFacts> {
  const { task_id } = task;
  const attempt = await latestAttempt(db, task_id);
  const reviews = await reviewsOf(db, task_id);
  return {
    config: project.config,
    task,
    attempt,
    isLinked: (await linkedAttempt(db, task_id)) !== undefined,
    isSentBack:
      !task.landed && reviews.some(({ head, report }) => head === attempt?.head && report.verdict !== "approve"),
    pull: await pullRequestOf(db, task_id),
    isApproved:
      target &&
      attempt &&
      (await currentApproval(project.config, db, task, attempt, target.policy)) !== undefined &&
      (await hasBase(project, target, attempt)),
  };
}

/** Throws what blocks the action, and otherwise returns the facts that it read. */
export async function requireAllowed(
  project: Project,
  task: Task,
  action: TaskAction,
  db: Db = project.store.db,
): Promise<TaskFacts> {
  const facts = await readTaskFacts(project, db, task);
  const blocker = findBlocker(action, facts);
  if (blocker) throw blocker;
  return facts;
}

/** For an action that checks its input, or brings the records up to date, before its other rules are judged. */
export function requireState(task: Task, action: TaskAction): void {
  if (!statesFor(action).includes(task.status)) throw wrongState(action, task);
}
