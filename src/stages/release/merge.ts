import { advanceBranch } from "../../adapters/forges/git/advance-branch.ts";
import { gitRemoteName } from "../../adapters/forges/git/refs.ts";
import { advanceRemote } from "../../adapters/forges/git/remote.ts";
import { refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import { verdictOf } from "../../core/records/evidence.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { fetchTarget, forgeOf } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { currentApproval, explainReasons } from "../../domain/tasks/approval.ts";
import { failAttempt, moveTask } from "../../domain/tasks/move.ts";
import { type ProvenAttempt, provenAttempt, withPatch } from "../../domain/tasks/patch.ts";
import { type Need, taskStep } from "../../domain/tasks/step.ts";
import { currentTarget, type Target, tryMerge } from "../../domain/tasks/trial-merge.ts";
import { pauseOn, refuseIfPaused } from "../../store/pauses.ts";
import { pullRequestOf } from "../../store/pull-requests.ts";
import { updateTask } from "../../store/tasks.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { findLanding } from "./landing.ts";
import { type Delay, heldUp, mergePull, waitOnForge } from "./merge-pull.ts";
import { type Ending, lookAtPull } from "./pull-request.ts";

const APPROVAL_VOID = "The approval no longer holds: the policy has changed since the review.";

export type MergeOutcome = Ending | Delay;

export const mergeStep: Step = taskStep({
  name: "merge",
  role: "releaser",
  permission: "release",
  states: ["release_ready"],
  assess,
  async run(context, task) {
    const outcome = await mergeTask(context, task, context.config.autonomy.merge === "auto");
    if ("landed" in outcome) return `landed on ${context.config.project.target} as ${shortCommit(outcome.landed)}`;
    if ("queued" in outcome) return outcome.queued;
    return "heldUp" in outcome ? outcome.heldUp : outcome.sentBack;
  },
});

async function assess(project: Project, task: Task): Promise<Need> {
  if (task.landed) return undefined;
  const { store, config } = project;
  const attempt = await provenAttempt(store.db, task);
  const target = await currentTarget(project);
  if (await findLanding(project, attempt, target.commit)) return { action: "record that it was merged" };
  if (!(await currentApproval(store.db, task, attempt, target.policy)))
    return { action: "send it back for a new review" };
  if (config.forge.kind !== "git") {
    const record = await pullRequestOf(store.db, task.task_id);
    // Until then it is the publish step's.
    if (record?.published !== attempt.head || record.foreign_head) return undefined;
    const wait = waitOnForge(record);
    if (wait) return wait;
  }
  if (config.autonomy.merge === "auto")
    return (
      (await pauseOn(store.db, "merging")) ?? {
        action: `merge ${shortCommit(attempt.head)} into ${config.project.target}`,
      }
    );
  const command =
    config.autonomy.merge === "off" ? `hearsay task show ${task.task_id} --diff` : `hearsay task merge ${task.task_id}`;
  return { on: "an owner", why: "it is approved, and not yet merged", command };
}

/** Merges the approved head into the target. Without `mayLand`, it only brings the records up to date with git. */
export async function mergeTask(context: Leased, task: Task, mayLand: boolean): Promise<MergeOutcome> {
  const { store } = context;
  if (task.status !== "release_ready") throw illegalMove(task.task_id, task.status, "be merged");
  if (task.landed) return { landed: task.landed };
  const forge = forgeOf(context);
  const seen = forge && (await lookAtPull(context, forge, task));
  if (seen && !("open" in seen)) return seen;
  await fetchTarget(context);
  const attempt = await provenAttempt(store.db, task);
  const target = await currentTarget(context);

  // A crash may have come between the merge and its record, or a person may have merged it.
  const landed = await findLanding(context, attempt, target.commit);
  if (landed) return recordLanding(context, task, landed);
  if (!(await currentApproval(store.db, task, attempt, target.policy))) {
    await store.transaction((tx) =>
      moveTask(tx, context, task, "review_pending", { reason: APPROVAL_VOID, evidence: [target.commit] }),
    );
    return { sentBack: APPROVAL_VOID };
  }
  if (!mayLand)
    throw refused(
      "merge_off",
      "autonomy.merge does not let Hearsay merge.",
      "Set it to ask, or merge the patch with git.",
    );
  await refuseIfPaused(store.db, "merging");
  const delay = forge && (await heldUp(context, task, attempt.head));
  return delay ?? withPatch(context, attempt, (bench) => checkAndLand(context, bench, task, attempt, target));
}

async function checkAndLand(
  context: Leased,
  bench: Workbench,
  task: Task,
  attempt: ProvenAttempt,
  target: Target,
): Promise<MergeOutcome> {
  const { merged, standing } = await tryMerge(context, bench, task, attempt, target);
  const failure = `On a trial merge: ${explainReasons(standing)}`;
  if (!merged || verdictOf(standing) === "fail") {
    await context.store.transaction(async (tx) => {
      await moveTask(tx, context, task, "review_pending", {
        reason: "The target has moved under the approval.",
        evidence: [target.commit],
      });
      await failAttempt(tx, context, attempt, failure);
    });
    return { sentBack: failure };
  }
  if (standing.length > 0)
    throw refused("trial_merge_blocked", failure, "Mend the cause, or waive the gate, then merge again.");
  const forge = forgeOf(context);
  if (forge) return mergePull(context, forge, task, attempt.head);
  await land(context, bench, target.commit, merged);
  return recordLanding(context, task, merged);
}

/** Puts a commit from the bench on the target branch. */
export async function land(context: Leased, bench: Workbench, expected: string, commit: string): Promise<void> {
  const { git, store, config } = context;
  await bench.export(commit, git);
  // Git cannot check the fencing token, so it is checked at the last moment before git acts.
  await store.transaction((tx) => refuseIfPaused(tx, "merging"));
  const remote = gitRemoteName(config);
  if (!remote) return advanceBranch(git, config.project.target, expected, commit);
  await advanceRemote(git, remote, { branch: config.project.target, expected, commit });
  await fetchTarget(context);
}

async function recordLanding({ store }: Leased, { task_id }: Task, landed: string): Promise<MergeOutcome> {
  await store.transaction((tx) => updateTask(tx, task_id, { landed }));
  return { landed };
}
