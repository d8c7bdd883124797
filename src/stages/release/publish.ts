import { pushBranch, remoteHead } from "../../adapters/forges/git/remote.ts";
import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import { refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Forge, Pull } from "../../core/ports/forge.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf, shortCommit } from "../../core/text.ts";
import { assertMayPublish, fetchTarget, forgeOf } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { currentApproval, waivedGates } from "../../domain/tasks/approval.ts";
import { type ProvenAttempt, provenAttempt, withPatch } from "../../domain/tasks/patch.ts";
import { type Need, taskStep } from "../../domain/tasks/step.ts";
import { currentTarget } from "../../domain/tasks/trial-merge.ts";
import { pauseOn } from "../../store/pauses.ts";
import { offerHead, pullRequestOf, updatePullRequest } from "../../store/pull-requests.ts";
import { findLanding } from "./landing.ts";
import { branchOf, findPullOf, foreignPush, isOurs, lookAtPull } from "./pull-request.ts";
import { describePull } from "./pull-text.ts";

/** Offers the approved head as a pull request. Nothing is pushed before its review. */
export const publishStep: Step = taskStep({
  name: "publish",
  role: "releaser",
  permission: "release",
  states: ["release_ready"],
  assess,
  run: publishTask,
});

async function assess(project: Project, task: Task): Promise<Need> {
  const { store, config } = project;
  const { task_id } = task;
  if (config.forge.kind === "git" || task.landed) return undefined;
  const attempt = await provenAttempt(store.db, task);
  const record = await pullRequestOf(store.db, task_id);
  if (record?.foreign_head) {
    const why = `${foreignPush(task, record.foreign_head)}; undo the push, merge it there yourself, or cancel`;
    return { on: "an owner", why, command: `hearsay task cancel ${task_id} --reason "..."` };
  }
  if (record?.published === attempt.head || !(await isPublishable(project, task, attempt))) return undefined;
  const { publish } = config.autonomy;
  if (publish === "auto" || (publish === "ask" && record?.offered === attempt.head))
    return (
      (await pauseOn(store.db, "publishing")) ?? {
        action: `push ${shortCommit(attempt.head)} to ${config.forge.repo} for a pull request`,
      }
    );
  const command = publish === "off" ? `hearsay task show ${task_id} --diff` : `hearsay task publish ${task_id}`;
  return { on: "an owner", why: "it is approved, and not yet published", command };
}

async function isPublishable(project: Project, task: Task, attempt: ProvenAttempt): Promise<boolean> {
  const { commit, policy } = await currentTarget(project);
  const approval = await currentApproval(project.store.db, task, attempt, policy);
  return approval !== undefined && !(await findLanding(project, attempt, commit));
}

/** Pushes the approved head, and opens or updates the task's pull request. Says what happened. */
export async function publishTask(context: Leased, task: Task): Promise<string> {
  const { store } = context;
  const { task_id } = task;
  const forge = forgeOf(context);
  if (!forge)
    throw refused("no_forge", "There is no forge to publish to.", `Set forge.kind to ${listOf(FORGE_KINDS, "or")}.`);
  if (task.status !== "release_ready" || task.landed) throw illegalMove(task_id, task.status, "be published");
  await assertMayPublish(context);
  const seen = await lookAtPull(context, forge, task);
  if (seen && !("open" in seen)) return "landed" in seen ? "it is already merged" : seen.sentBack;

  await fetchTarget(context);
  const attempt = await provenAttempt(store.db, task);
  if (!(await isPublishable(context, task, attempt))) {
    throw refused(
      "not_publishable",
      `The target has changed: it has the patch of ${task_id} already, or a policy that voids its approval.`,
      "Run `hearsay run --once`.",
    );
  }
  await pushHead(context, forge, task, attempt);
  const { number, url } = await keepPull(context, forge, task, attempt);
  await store.transaction((tx) =>
    updatePullRequest(tx, task_id, { number, url, published: attempt.head, objection: "its checks are not read yet" }),
  );
  await lookAtPull(context, forge, task);
  return `published ${shortCommit(attempt.head)} as ${url}`;
}

async function pushHead(context: Leased, forge: Forge, task: Task, attempt: ProvenAttempt): Promise<void> {
  const { store, git } = context;
  const branch = branchOf(task);
  const commit = attempt.head;
  const expected = await remoteHead(git, forge, branch);
  if (expected && expected !== commit && !isOurs(expected, await pullRequestOf(store.db, task.task_id))) {
    throw refused(
      "foreign_push",
      `Nothing was pushed: ${foreignPush(task, expected)}.`,
      "Undo that push, or cancel the task.",
    );
  }
  await withPatch(context, attempt, (bench) => bench.export(commit, git));
  await assertMayPublish(context);
  await store.transaction((tx) => offerHead(tx, task.task_id, commit, expected ?? null));
  if (expected !== commit) await pushBranch(git, forge, { branch, commit, expected });
  await store.transaction((tx) => updatePullRequest(tx, task.task_id, { pushed: commit }));
}

async function keepPull({ store }: Leased, forge: Forge, task: Task, attempt: ProvenAttempt): Promise<Pull> {
  const text = describePull(task, attempt, await waivedGates(store.db, attempt));
  const pull = await findPullOf(forge, task, await pullRequestOf(store.db, task.task_id));
  if (!pull) return forge.openPull(branchOf(task), text);
  await forge.editPull(pull.number, text);
  return pull;
}
