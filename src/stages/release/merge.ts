import { isReviewedOnForge } from "../../core/config/forge.ts";
import { refused } from "../../core/errors.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { requireOpenDoor, waitAtDoor } from "../../domain/outward/door.ts";
import { advanceTarget, fetchTarget, openForge } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { findBlocker, readTaskFacts, requireState, statesFor } from "../../domain/tasks/eligibility.ts";
import { findLanding } from "../../domain/tasks/landing.ts";
import { failAttempt, moveTask } from "../../domain/tasks/move.ts";
import { provenAttempt, targetHead, withPatch } from "../../domain/tasks/patch.ts";
import { type TaskNeed, type TaskWait, taskStep } from "../../domain/tasks/step.ts";
import {
  currentTarget,
  describeDroppedBase,
  findTrialWait,
  hasBase,
  tryMerge,
} from "../../domain/tasks/trial-merge.ts";
import { getTask, updateTask } from "../../store/tasks.ts";
import { followGit } from "./follow-git.ts";
import { type Delay, findForgeWait, findObjection, mergePull } from "./merge-pull.ts";
import { type Ending, syncPullRequest } from "./pull-request.ts";

export type MergeOutcome = Ending | Delay;

export const mergeStep: Step = taskStep({
  name: "merge",
  role: "releaser",
  permission: "release",
  states: ["review_pending", ...statesFor("merge")],
  waitKind: "merge",
  assess,
  async run(context, task) {
    const isUnreviewed = task.status === "review_pending";
    const outcome = await (isUnreviewed
      ? followTarget(context, task)
      : mergeTask(context, task, { isApproved: false }));
    if ("landed" in outcome) return `landed on ${context.config.project.target} as ${shortCommit(outcome.landed)}`;
    if ("queued" in outcome) return outcome.queued;
    return "heldUp" in outcome ? outcome.heldUp : outcome.sentBack;
  },
});

async function assess(project: Project, task: Task): Promise<TaskNeed> {
  const { task_id } = task;
  const { store, config } = project;
  const isUnreviewed = task.status === "review_pending";
  if (task.landed || (isUnreviewed && !isReviewedOnForge(config))) return undefined;
  const attempt = await provenAttempt(store.db, task);
  const target = await currentTarget(project);
  if (await findLanding(project, attempt, target.commit)) return { action: "record that it was merged" };
  if (isUnreviewed)
    return (await hasBase(project, target, attempt)) ? undefined : { action: "send it back, since its base is gone" };
  const facts = await readTaskFacts(project, store.db, task, target);
  const blocker = findBlocker("merge", facts);
  if (blocker?.code === "approval_void") return { action: "send it back for a new review" };
  // The publish step says what an unpublished head waits for.
  if (blocker?.code === "merge_refused") return undefined;
  const forgeWait = config.forge.kind !== "git" && facts.pull && findForgeWait(facts.pull);
  if (forgeWait) return forgeWait;
  const unmerged = { on: "an owner", why: "it is approved, and not yet merged" };
  const wait = await waitAtDoor<TaskWait>(project, "merge", {
    off: { ...unmerged, operation: "task show", input: { task_id, diff: true } },
    ask: { ...unmerged, operation: "task merge", input: { task_id } },
  });
  const action = `merge ${shortCommit(attempt.head)} into ${config.project.target}`;
  return wait ?? (await findTrialWait(project, attempt, target)) ?? { action };
}

/**
 * Brings the records up to date with git and the forge, then merges the approved head into the target. `isApproved`
 * says that a person asked for the merge.
 */
export async function mergeTask(
  context: Leased,
  given: Task,
  { isApproved }: { isApproved: boolean },
): Promise<MergeOutcome> {
  const { store } = context;
  const forge = openForge(context);
  // Its pull request may have been approved since the last poll.
  const isUnread = forge && given.status === "review_pending" && isReviewedOnForge(context.config);
  if (isUnread) await syncPullRequest(context, forge, given);
  const task = await getTask(store.db, given.task_id);
  requireState(task, "merge");
  if (task.landed) return confirmLanding(context, task);
  const seen = forge && (await syncPullRequest(context, forge, task));
  if (seen && !("open" in seen)) return seen;
  await fetchTarget(context);
  const attempt = await provenAttempt(store.db, task);
  const target = await currentTarget(context);

  // A crash may have come between the merge and its record, or a person may have merged it.
  const landed = await findLanding(context, attempt, target.commit);
  if (landed) return recordLanding(context, task, landed);
  const facts = await readTaskFacts(context, store.db, task, target);
  const blocker = findBlocker("merge", facts);
  if (blocker?.code === "approval_void") {
    const reason = blocker.message;
    await store.transaction((tx) =>
      moveTask(tx, context, task, "review_pending", { reason, evidence: [target.commit] }),
    );
    return { sentBack: reason };
  }
  await requireOpenDoor(context, store.db, "merge", isApproved);
  if (blocker) return { heldUp: blocker.message };
  const delay = forge && findObjection(facts.pull);
  if (delay) return delay;

  return withPatch(context, attempt, async (bench) => {
    const trial = await tryMerge(context, bench, attempt, target);
    if (trial.outcome === "fail") {
      const reason = "The target has moved under the approval.";
      await store.transaction(async (tx) => {
        await moveTask(tx, context, task, "review_pending", { reason, evidence: [target.commit] });
        await failAttempt(tx, context, attempt, trial.failure);
      });
      return { sentBack: trial.failure };
    }
    if (trial.outcome !== "pass")
      throw refused("trial_merge_blocked", trial.failure, "Mend the cause, or waive the gate, then merge again.");
    if (forge) return mergePull(context, forge, task, attempt.head);
    await bench.export(trial.merged, context.git);
    await advanceTarget(context, "merge", target.commit, trial.merged);
    return recordLanding(context, task, trial.merged);
  });
}

/** While a pull request waits for its review, someone may push its patch to the target, or rewrite the target. */
async function followTarget(context: Leased, task: Task): Promise<MergeOutcome> {
  const { store } = context;
  const attempt = await provenAttempt(store.db, task);
  const landed = await findLanding(context, attempt, await targetHead(context));
  return store.transaction(async (tx) => {
    if (!landed) return { sentBack: await failAttempt(tx, context, attempt, describeDroppedBase(attempt)) };
    await updateTask(tx, task.task_id, { landed });
    await moveTask(tx, context, task, "release_ready", { reason: "its patch was merged by hand", evidence: [landed] });
    return { landed };
  });
}

/** A task that is on record as merged may have been reverted or dropped since. */
async function confirmLanding(context: Leased, task: Task): Promise<MergeOutcome> {
  const change = await followGit(context, task);
  const { landed, ended_at } = await getTask(context.store.db, task.task_id);
  return landed && !ended_at ? { landed } : { sentBack: `${task.task_id} is back in triage: ${change}.` };
}

async function recordLanding({ store }: Leased, { task_id }: Task, landed: string): Promise<MergeOutcome> {
  await store.transaction((tx) => updateTask(tx, task_id, { landed }));
  return { landed };
}
