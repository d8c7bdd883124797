import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { invalid, refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Attempt, Task, WorkerReport } from "../../core/records/task.ts";
import { isProgram } from "../../core/roles.ts";
import { lessonsForTask } from "../../domain/lessons/relevant.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased } from "../../domain/step.ts";
import { failAttempt } from "../../domain/tasks/move.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { currentTarget, hasBase } from "../../domain/tasks/trial-merge.ts";
import { attemptsAtProblem, latestAttempt, trialMergesOf, updateAttempt } from "../../store/attempts.ts";
import { handOverLease, type Lease, releaseLease } from "../../store/leases.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { newId } from "../../system/ids.ts";
import { isInside } from "../../system/paths.ts";
import { readPolicy } from "../../system/policy.ts";
import { WORKSPACE_MARKER } from "../../system/settings.ts";
import { carryOver, LEASE_ENDED, reserveAttempt, submitPatch, workBranch } from "./attempts.ts";
import { readOwnMessage } from "./commit-message.ts";

export const CLAIM_MS = 24 * 3_600_000;

export interface ClaimOptions {
  /** Absolute. */
  dir?: string;
  /** Make a new clone of the target, and do not go back to the last one. */
  fresh: boolean;
  /** False for a worker that has the code elsewhere, and will submit a diff. */
  clone: boolean;
}

/** The lease under which a person makes an attempt. */
export function claimOf({ task_id, worker, lease_token }: Attempt): Lease {
  return { subject: task_id, holder: worker, token: lease_token };
}

/** Starts an attempt by a person, and hands them the task's lease for a day. */
export async function claimTask(context: Leased, task: Task, options: ClaimOptions): Promise<Attempt> {
  const { store, actor } = context;
  const last = await latestAttempt(store.db, task.task_id);
  if (!["accepted", "implementing"].includes(task.status)) throw illegalMove(task.task_id, task.status, "be claimed");
  if (last?.status === "submitted") {
    throw refused(
      "proof_pending",
      `${task.task_id} has a patch that waits for its proof.`,
      "Run `hearsay run --once` first.",
    );
  }

  const own = (await attemptsAtProblem(store.db, task.cluster_id)).findLast(({ worker }) => worker === actor.id);
  const { workspace, base, from_diff } = await placeOfWork(context, task, options, own);
  const { given: lessons } = await lessonsForTask(context, task, await targetHead(context));
  return store.transaction(async (tx) => {
    if (last && last.status !== "failed") {
      const failure = last.status === "running" ? LEASE_ENDED : "Its proof was blocked, and a new attempt replaced it.";
      await updateAttempt(tx, last.attempt_id, { status: "failed", failure, ended_at: store.now() });
    }
    const attempt = await reserveAttempt(tx, context, task, { worker: actor.id, workspace, from_diff, base, lessons });
    await handOverLease(tx, context.lease, actor.id, CLAIM_MS);
    return attempt;
  });
}

type Place = Pick<Attempt, "workspace" | "base" | "from_diff">;

async function placeOfWork(
  context: Leased,
  task: Task,
  { dir, fresh, clone }: ClaimOptions,
  own: Attempt | undefined,
): Promise<Place> {
  if (own && !fresh && !dir && (await (clone ? canResume : baseHolds)(context, task, own))) return own;
  if (clone) return cloneTarget(context, task, dir, own);
  await fetchTarget(context);
  return { workspace: null, base: await targetHead(context) };
}

/** Whether work can go on in an earlier attempt's workspace. */
export async function canResume(project: Project, task: Task, attempt: Attempt): Promise<boolean> {
  return attempt.workspace !== null && existsSync(attempt.workspace) && baseHolds(project, task, attempt);
}

/** Whether an earlier attempt's base will do for the next: the target has it, the policy is the same, and it is not what failed. */
export async function baseHolds(project: Project, task: Task, attempt: Attempt): Promise<boolean> {
  const { base, task_id, attempt_id } = attempt;
  const target = await currentTarget(project);
  if (base === target.commit) return true;
  if (!(await hasBase(project, target, attempt))) return false;
  const hasFailedMerge = (await trialMergesOf(project.store.db, attempt_id)).some(
    (trial) => trial.target !== base && trial.judgement.verdict === "fail",
  );
  const hasSamePolicy = (await readPolicy(project.git, project, base)).digest === target.policy.digest;
  return task_id === task.task_id && hasSamePolicy && !hasFailedMerge;
}

async function cloneTarget(context: Leased, task: Task, dir?: string, last?: Attempt): Promise<Place> {
  // Not the temporary folder: a person's work has to outlive a restart.
  const state = process.env.XDG_STATE_HOME || join(homedir(), ".local", "state");
  const workspace = dir ?? join(state, "hearsay", "workspaces", newId(task.task_id).slice(0, task.task_id.length + 5));
  if (isInside(context.root, workspace)) {
    throw invalid(
      "bad_workspace",
      `${workspace} is inside the project, whose tests would pick it up.`,
      "Choose a `dir` outside it.",
      { field: "dir" },
    );
  }
  if ((await readdir(workspace).catch(() => [])).length > 0) {
    throw invalid("bad_workspace", `${workspace} is not empty.`, "Choose a new or empty `dir`.", { field: "dir" });
  }

  await fetchTarget(context);
  const base = await targetHead(context);
  await mkdir(dirname(workspace), { recursive: true });
  const isCarried = await Workbench.use(context.git, async (bench) => {
    await bench.clone(base, workBranch(task), workspace);
    return last !== undefined && carryOver(context.store.db, bench, workspace, last);
  });
  await writeFile(join(workspace, WORKSPACE_MARKER), context.root);
  return { workspace, base, from_diff: isCarried && last?.from_diff };
}

/** Takes the files in a person's workspace, committed or not, as their patch, and ends their claim. */
export async function submitWorkspace(
  context: Leased,
  task: Task,
  attempt: Attempt,
  report: WorkerReport,
): Promise<void> {
  const { workspace } = attempt;
  if (!workspace || !existsSync(workspace)) {
    throw refused(
      "no_workspace",
      `The workspace ${workspace} is gone.`,
      `Run \`hearsay task unclaim ${task.task_id}\` and claim it again.`,
    );
  }
  const author = await context.git.identity();
  // Git is never run with the settings of a workspace that a program has written to.
  const ownMessage = isProgram(attempt.worker) ? undefined : await readOwnMessage(workspace, attempt.base);
  const refusal = await Workbench.use(context.git, async (bench) =>
    submitPatch(context, bench, task, attempt, {
      tree: await bench.snapshot(workspace, attempt.base),
      report,
      author,
      ownMessage,
    }),
  );
  if (refusal) throw refused("patch_refused", refusal, `Make the fix and its test in ${workspace}, then submit.`);
  await releaseLease(context.store.db, context.lease);
}

/** Gives the task back: to other workers, or to triage when the person found nothing to fix. */
export async function giveUpClaim(
  context: Leased,
  attempt: Attempt,
  reason: string,
  cannotReproduce: boolean,
): Promise<void> {
  const failure = cannotReproduce
    ? `The worker could not reproduce the problem. ${reason}`
    : `The worker gave the task back. ${reason}`;
  const told = attempt.failure ?? failure.trim();
  await context.store.transaction((tx) =>
    failAttempt(tx, context, attempt, told, cannotReproduce ? "triaged" : "accepted"),
  );
  await releaseLease(context.store.db, context.lease);
}
