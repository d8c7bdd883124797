import { isReviewedOnForge } from "../../core/config/forge.ts";
import { type HearsayError, refused } from "../../core/errors.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { requireOpenDoor, waitAtDoor } from "../../domain/outward/door.ts";
import { fetchTarget, openForge, type ProjectForge } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import {
  findBlocker,
  noForge,
  notPublishable,
  readTaskFacts,
  requireAllowed,
  statesFor,
} from "../../domain/tasks/eligibility.ts";
import { findLanding } from "../../domain/tasks/landing.ts";
import { type ProvenAttempt, provenAttempt, withPatch } from "../../domain/tasks/patch.ts";
import { describeUnpublished, whyPublishingNeedsPerson } from "../../domain/tasks/publishing.ts";
import { type TaskNeed, type TaskWait, taskStep } from "../../domain/tasks/step.ts";
import { currentTarget, hasBase } from "../../domain/tasks/trial-merge.ts";
import { offerHead, pullRequestOf, updatePullRequest } from "../../store/pull-requests.ts";
import { withNote, writeNote } from "./forge-review/note.ts";
import { describeForeignPush, findTaskPull, isOurs, pullBranch, syncPullRequest } from "./pull-request.ts";
import { describePull } from "./pull-text.ts";

/**
 * Offers the approved head as a pull request, or the proven one where the pull request is the review. A patch whose
 * proof is blocked is never pushed: it may change the tests' set-up, which CI would run with the project's secrets.
 */
export const publishStep: Step = taskStep({
  name: "publish",
  role: "releaser",
  permission: "release",
  states: statesFor("publish"),
  waitKind: "merge",
  assess,
  run: publishTask,
});

async function assess(project: Project, task: Task): Promise<TaskNeed> {
  const { store, config } = project;
  const { task_id } = task;
  const isUnreviewed = task.status === "review_pending";
  if (config.forge.kind === "git" || task.landed || (isUnreviewed && !isReviewedOnForge(config))) return undefined;
  const attempt = await provenAttempt(store.db, task);
  const record = await pullRequestOf(store.db, task_id);
  if (record?.foreign_head) {
    const why = `${describeForeignPush(task, record.foreign_head)}; undo the push, merge it there yourself, or cancel`;
    return { on: "an owner", why, operation: "task cancel", input: { task_id, reason: null } };
  }
  if (record?.published === attempt.head) return undefined;
  // The merge step deals with a void approval, and with a patch that the target has already.
  if ((await findPublishBlocker(project, task, attempt))?.code === "not_publishable") return undefined;
  const owner: Pick<TaskWait, "kind" | "on"> = { ...(isUnreviewed && { kind: "review" }), on: "an owner" };
  // An offered head is one that a person asked to publish before a crash.
  const why = record?.offered === attempt.head ? undefined : await whyPublishingNeedsPerson(project, task, attempt);
  const ask: TaskWait | undefined = why ? { ...owner, why, operation: "task publish", input: { task_id } } : undefined;
  const wait = await waitAtDoor<TaskWait>(project, "publish", {
    off: { ...owner, why: describeUnpublished(task), operation: "task show", input: { task_id, diff: true } },
    ask,
  });
  return wait ?? ask ?? { action: `push ${shortCommit(attempt.head)} to ${config.forge.repo} for a pull request` };
}

async function findPublishBlocker(
  project: Project,
  task: Task,
  attempt: ProvenAttempt,
): Promise<HearsayError | undefined> {
  const target = await currentTarget(project);
  if ((await findLanding(project, attempt, target.commit)) || !(await hasBase(project, target, attempt)))
    return notPublishable(task);
  return findBlocker("publish", await readTaskFacts(project, project.store.db, task, target));
}

/** Pushes the latest head, and opens or updates the task's pull request. Says what happened. */
export async function publishTask(context: Leased, task: Task): Promise<string> {
  const { store } = context;
  const forge = openForge(context);
  if (!forge) throw noForge();
  await requireAllowed(context, task, "publish");
  await requireOpenDoor(context, store.db, "publish");
  const seen = await syncPullRequest(context, forge, task);
  if (seen && !("open" in seen)) return "landed" in seen ? "it is already merged" : seen.sentBack;

  await fetchTarget(context);
  const attempt = await provenAttempt(store.db, task);
  const blocker = await findPublishBlocker(context, task, attempt);
  if (blocker) throw blocker;
  await pushHead(context, forge, task, attempt);
  const url = await upsertPullRequest(context, forge, task, attempt);
  await syncPullRequest(context, forge, task);
  return `published ${shortCommit(attempt.head)} as ${url}`;
}

async function pushHead(context: Leased, forge: ProjectForge, task: Task, attempt: ProvenAttempt): Promise<void> {
  const { store, git } = context;
  const branch = pullBranch(task);
  const commit = attempt.head;
  const expected = await forge.branchHead(branch);
  if (expected && expected !== commit && !isOurs(expected, await pullRequestOf(store.db, task.task_id))) {
    throw refused(
      "foreign_push",
      `Nothing was pushed: ${describeForeignPush(task, expected)}.`,
      "Undo that push, or cancel the task.",
    );
  }
  await withPatch(context, attempt, (bench) => bench.export(commit, git));
  await store.transaction(async (tx) => {
    await requireOpenDoor(context, tx, "publish");
    await offerHead(tx, task.task_id, commit, expected ?? null);
  });
  if (expected !== commit) await forge.pushBranch({ branch, commit, expected });
  await store.transaction((tx) => updatePullRequest(tx, task.task_id, { pushed: commit }));
}

/** Returns its address. */
async function upsertPullRequest(
  context: Leased,
  forge: ProjectForge,
  task: Task,
  attempt: ProvenAttempt,
): Promise<string> {
  const { store, config } = context;
  const { task_id } = task;
  const record = await pullRequestOf(store.db, task_id);
  const shown = record && { ...record, published: attempt.head, foreign_head: null };
  const note = shown && isReviewedOnForge(config) ? await writeNote(context, task, shown) : null;
  const { title, body } = await describePull(context, task, attempt);
  const text = { title, body: note ? withNote(body, note) : body };
  const found = await findTaskPull(forge, task, record);
  // A title that is none of ours is a maintainer's.
  if (found)
    await forge.editPull(found.number, record?.title && found.title !== record.title ? { body: text.body } : text);
  const { number, url } = found ?? (await forge.openPull(pullBranch(task), text));
  const objection = "its checks are not read yet";
  await store.transaction((tx) =>
    updatePullRequest(tx, task_id, { number, url, published: attempt.head, title, note, objection }),
  );
  return url;
}
