import { defuse } from "../../../adapters/markup/defuse.ts";
import { blocked, codeOf } from "../../../core/errors.ts";
import type { Task } from "../../../core/records/task.ts";
import { listOf, oneLine } from "../../../core/text.ts";
import { laterBy } from "../../../core/time/period.ts";
import { findBlocker, permissionFor, readTaskFacts, type TaskAction } from "../../../domain/tasks/eligibility.ts";
import { runStep } from "../../../engine/run-step.ts";
import { followForge } from "../../../stages/release/follow-forge.ts";
import { fullText } from "../../../stages/tracker/commands/parse.ts";
import { explainWrongState, Mistake, Refusal } from "../../../stages/tracker/commands/refusal.ts";
import { listRaisedGates } from "../../../stages/work/unblock.ts";
import { attemptsAtProblem, latestAttempt } from "../../../store/attempts.ts";
import { getCluster } from "../../../store/clusters.ts";
import { getTask } from "../../../store/tasks.ts";
import type { Call, Command } from "./command.ts";

/** Allows for the store's clock being ahead of the forge's. */
const NEWER_PATCH_MARGIN_MS = 60_000;

/** The open task that the command is for, if its state allows the action. */
async function taskFor(call: Call, action: TaskAction): Promise<Task> {
  const { project, subject, comment } = call;
  const { db } = project.store;
  const { problem, task_id = problem?.task_id } = subject;
  if (comment.isOnPull && !task_id) throw new Refusal("That works on an issue, or on a pull request of Hearsay's.");
  if (!problem || !task_id) throw new Refusal(explainWrongState(problem ?? { status: "clustered" }));

  // A review may have come with the comment, after the last look at the pull request.
  const synced = await runStep(project, followForge(false), task_id);
  if (synced && synced.result !== "done") throw blocked("not_synced", synced.message, "It is tried again.");
  const task = await getTask(db, task_id);
  if (task.ended_at && comment.isOnPull) throw new Refusal("The work that this pull request was part of has ended.");
  const blocker = findBlocker(action, await readTaskFacts(project, db, task));
  if (task.ended_at || blocker?.code === "illegal_move")
    throw new Refusal(explainWrongState(await getCluster(db, task.cluster_id), task));
  if (blocker) throw blocker;
  return task;
}

/** As `taskFor`, for a yes to one patch. It never goes to a patch that was made after the comment. */
async function patchFor(call: Call, action: TaskAction): Promise<{ task_id: string; head?: string }> {
  const { task_id } = await taskFor(call, action);
  const attempt = await latestAttempt(call.project.store.db, task_id);
  if (attempt && attempt.started_at > laterBy(call.comment.created_at, NEWER_PATCH_MARGIN_MS))
    throw new Refusal("There is a newer patch than when you wrote this. Look at it, and then ask again.");
  return { task_id, head: attempt?.head ?? undefined };
}

export const fix: Command = {
  takes: "",
  does: "starts the agent on an accepted problem, or again after changes were requested",
  permission: permissionFor("start"),
  async run(call) {
    const { task_id, cluster_id, status, contract } = await taskFor(call, "start");
    const used = (await attemptsAtProblem(call.project.store.db, cluster_id)).length;
    if (status === "accepted" && used >= contract.budget.attempts)
      throw new Refusal(
        "The problem has used up its attempts. Raise `budget.attempts` in hearsay.yaml, then cancel and accept it again.",
      );
    if (!call.project.config.agents.worker) throw new Refusal("This project has set up no agent that could fix it.");
    await call.finish("task start", { task_id });
  },
};

/** `/hearsay prove`, on an issue or on a pull request of Hearsay's. */
export async function repeatProof(call: Call): Promise<void> {
  const { problem, task_id = problem?.task_id } = call.subject;
  // An earlier try may have proven it, and stopped before it could say so.
  if (call.isRetry && task_id && (await latestAttempt(call.project.store.db, task_id))?.status === "proven") return;
  await call.perform("task prove", { task_id: (await taskFor(call, "prove")).task_id });
}

export const waive: Command = {
  takes: "GATE REASON",
  does: "lets the latest patch past one gate that blocks it",
  example: "/hearsay waive expectation_changed The old test expected the bug",
  permission: permissionFor("waive"),
  async run(call) {
    const [, gate = "", words = ""] = /^`?([\w:./-]*?)`?[:,]?(?:\s+(.*))?$/s.exec(call.words) ?? [];
    const reason = fullText({ words, below: call.below });
    if (!gate || !reason) throw new Mistake("It needs the name of a gate, and a reason.");
    const patch = await patchFor(call, "waive");
    await call.finish("task waive", { ...patch, gate, reason }).catch(async (error: unknown) => {
      if (codeOf(error) !== "unknown_gate") throw error;
      const gates = (await listRaisedGates(call.project.store.db, patch.task_id)).map((each) => `\`${each}\``);
      throw new Refusal(`No such gate blocks the patch.${gates.length > 0 ? ` It is held by ${listOf(gates)}.` : ""}`);
    });
  },
};

export const publish: Command = {
  does: "pushes the proven patch, and opens or updates its pull request",
  permission: permissionFor("publish"),
  run: async (call) => void (await call.perform("task publish", await patchFor(call, "publish"))),
};

export const merge: Command = {
  does: "merges the approved patch",
  permission: permissionFor("merge"),
  async run(call) {
    const { problem, task_id = problem?.task_id } = call.subject;
    // An earlier try may have merged it, and stopped before it could say so.
    if (call.isRetry && task_id && (await getTask(call.project.store.db, task_id)).landed) return;
    try {
      await call.perform("task merge", await patchFor(call, "merge"));
    } catch (error) {
      throw codeOf(error) === "merge_refused" && task_id ? new Refusal(await explainUnmerged(call, task_id)) : error;
    }
  },
};

async function explainUnmerged({ project, comment }: Call, task_id: string): Promise<string> {
  const { config, store } = project;
  const task = await getTask(store.db, task_id);
  if (task.status !== "release_ready") return "The patch was sent back, and needs more work or a new review.";
  const { pull, attempt } = await readTaskFacts(project, store.db, task);
  if (config.forge.kind !== "git" && pull?.published !== attempt?.head)
    return "The latest patch is not in a pull request yet. Comment `/hearsay publish` first.";
  // It may name checks and reviewers, which only those who can see the pull request may know of.
  const objection = comment.isOnPull && pull?.objection ? `: ${defuse(oneLine(pull.objection, 300))}` : "";
  return `The pull request cannot be merged yet${objection}. Ask again once it can.`;
}

export const cancel: Command = {
  takes: "[REASON]",
  does: "stops the work on a fix that is not merged, so that the problem can be decided again",
  permission: permissionFor("cancel"),
  async run(call) {
    const { task_id } = await taskFor(call, "cancel");
    const reason = fullText(call) || `in a comment on ${call.tracker.scope}#${call.comment.number}.`;
    await call.finish("task cancel", { task_id, reason });
  },
};

export const rollback: Command = {
  does: "opens a pull request that reverts a merged fix",
  permission: permissionFor("rollback"),
  async run(call) {
    const { task_id } = await taskFor(call, "rollback");
    await call.perform("task rollback", { task_id }).catch((error: unknown) => {
      // Its pull request is open. Hearsay notices by itself when someone merges that.
      if (codeOf(error) !== "revert_waiting") throw error;
    });
  },
};

export const attest: Command = {
  takes: "REASON",
  does: "vouches for a released fix that no test can show, so that its reporters are asked to confirm it",
  example: "/hearsay attest I tried it on an iPad",
  permission: permissionFor("attest"),
  async run(call) {
    const reason = fullText(call);
    if (!reason) throw new Mistake("It needs to say how you know that the fix works.");
    await call.finish("task attest", { task_id: (await taskFor(call, "attest")).task_id, reason });
  },
};
