import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { invalid, messageOf, refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Attempt } from "../../core/records/task.ts";
import { type Actor, isProgram } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { requireSandboxedProver } from "../../domain/sandbox.ts";
import type { Leased } from "../../domain/step.ts";
import { underLease } from "../../engine/lease.ts";
import { runStep } from "../../engine/run-step.ts";
import { proveLinkedStep } from "../../stages/release/prove-linked.ts";
import { submitDiff } from "../../stages/work/by-diff.ts";
import {
  baseHolds,
  CLAIM_MS,
  canResume,
  claimOf,
  claimTask,
  giveUpClaim,
  submitWorkspace,
} from "../../stages/work/by-hand.ts";
import { proveStep } from "../../stages/work/prove.ts";
import { latestAttempt } from "../../store/attempts.ts";
import { liveLeases, renewLease } from "../../store/leases.ts";
import { getTask } from "../../store/tasks.ts";
import { Flag, projectOperation, Text, Texts } from "../operation.ts";
import { TaskInput, taskOperation, withTask } from "./operation.ts";

const PATCH_LENGTH = 500_000;
const TOO_LONG = `expected at most ${PATCH_LENGTH.toLocaleString("en-US")} characters`;

/** The caller's own latest attempt at a task that is being implemented. */
async function ownAttempt({ store }: Project, actor: Actor, task_id: string, wanted: string): Promise<Attempt> {
  const { status } = await getTask(store.db, task_id);
  const claim = `Run \`hearsay task claim ${task_id}\` first.`;
  if (status !== "implementing") throw illegalMove(task_id, status, wanted, status === "accepted" ? claim : undefined);
  const attempt = await latestAttempt(store.db, task_id);
  if (attempt?.worker === actor.id) return attempt;
  throw refused("not_claimed", `${task_id} is being worked on by ${attempt?.worker}, not ${actor.id}.`, claim);
}

function underClaim(project: Project, actor: Actor, attempt: Attempt): Leased {
  return underLease(project, actor, claimOf(attempt));
}

export const claim = taskOperation({
  permission: "work",
  without: ["dir"],
  input: TaskInput.extend({ dir: Text.optional(), fresh: Flag, clone: z.boolean().default(true) }),
  async act({ task_id, dir, fresh, clone }, project, actor) {
    if (dir && !clone)
      throw invalid("invalid_input", "`dir` is for a clone.", "Leave out `dir` or `clone`.", { field: "dir" });
    const last = await latestAttempt(project.store.db, task_id);
    const isHeld = last?.status === "running" && last.worker === actor.id;
    if (isHeld && (await renewLease(project.store.db, claimOf(last), CLAIM_MS))) {
      if (!fresh && (!dir || resolve(dir) === last.workspace)) return;
      throw refused(
        "already_claimed",
        `You hold ${task_id} already, ${last.workspace ? `in ${last.workspace}` : "with no clone"}.`,
        `For a new clone, run \`hearsay task unclaim ${task_id}\` first.`,
      );
    }
    await withTask(project, actor, task_id, (context, task) =>
      claimTask(context, task, { dir: dir && resolve(dir), fresh, clone }),
    );
  },
});

export const renew = projectOperation({
  permission: "work",
  remote: { subjects: { task_id: "task" } },
  input: TaskInput,
  async run(input, project, actor) {
    const { db } = project.store;
    const { task_id } = await getTask(db, input.task_id);
    const attempt = await ownAttempt(project, actor, task_id, "be renewed");
    const isHeld = attempt.status === "running" && (await renewLease(db, claimOf(attempt), CLAIM_MS));
    const [lease] = isHeld ? await liveLeases(db, task_id) : [];
    if (lease) return { task_id, worker: actor.id, claimed_until: new Date(Number(lease.expires_at)).toISOString() };
    throw refused(
      "claim_ended",
      `Your claim on ${task_id} has ended, with its patch or its day.`,
      `\`hearsay task claim ${task_id}\` starts the next attempt.`,
    );
  },
});

export const unclaim = taskOperation({
  permission: "work",
  input: TaskInput.extend({ reason: z.string().default(""), cannot_reproduce: Flag }),
  async act({ task_id, reason, cannot_reproduce }, project, actor) {
    const attempt = await ownAttempt(project, actor, task_id, "be given back");
    const giveUp = (context: Leased): Promise<void> => giveUpClaim(context, attempt, reason, cannot_reproduce);
    await (attempt.status === "running"
      ? giveUp(underClaim(project, actor, attempt))
      : withTask(project, actor, task_id, giveUp));
  },
});

/** The diff that a caller gave, as text or as a file. */
async function readPatch(input: { patch?: string; patch_file?: string }): Promise<string | undefined> {
  const { patch, patch_file } = input;
  if (patch_file === undefined) return patch;
  try {
    if ((await stat(patch_file)).size > PATCH_LENGTH) throw new RangeError(TOO_LONG);
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(patch_file));
  } catch (error) {
    throw invalid(
      "bad_patch",
      `${patch_file} cannot be read as a patch: ${messageOf(error)}`,
      "Name a unified diff in UTF-8, or submit from a workspace.",
    );
  }
}

/** After a refused patch, submitting again from the same base is the next attempt. */
async function attemptToSubmit(project: Project, actor: Actor, task_id: string, clone: boolean): Promise<Attempt> {
  const last = await ownAttempt(project, actor, task_id, "take a patch");
  if (clone && last.workspace === null)
    throw invalid("patch_missing", `Your claim on ${task_id} has no workspace.`, `Give a diff against ${last.base}.`);
  if (last.status === "running") return last;
  if (await (clone ? canResume : baseHolds)(project, await getTask(project.store.db, task_id), last))
    return withTask(project, actor, task_id, (context, task) => claimTask(context, task, { fresh: false, clone }));
  if (!clone)
    throw refused(
      "stale_base",
      `The base ${last.base} is too far behind the target.`,
      `\`hearsay task claim ${task_id}\` gives a new one.`,
    );
  throw refused(
    "stale_workspace",
    `The workspace ${last.workspace} is gone, or too far behind the target.`,
    `\`hearsay task claim ${task_id}\` makes a new one, with your last patch if that still fits.`,
  );
}

export async function proveNow(project: Project, task_id: string): Promise<void> {
  const outcome = (await runStep(project, proveStep, task_id)) ?? (await runStep(project, proveLinkedStep, task_id));
  if (outcome && outcome.result !== "done")
    project.progress({ message: `The proof could not run: ${outcome.message}` });
}

export const submit = taskOperation({
  permission: "work",
  without: ["patch_file"],
  input: TaskInput.extend({
    /** Not trimmed: a diff's last line may be a space. */
    patch: z.string().min(1, "expected a unified diff").max(PATCH_LENGTH, TOO_LONG).optional(),
    patch_file: Text.optional(),
    hypothesis: Text.optional(),
    summary: Text.optional(),
    risk: Texts,
    recommendation: Text.optional(),
  }),
  async act(input, project, actor) {
    const { task_id, hypothesis = "", summary = "", risk, recommendation = null } = input;
    const diff = await readPatch(input);
    // A patch that nobody could prove is refused before it uses up an attempt.
    if (diff !== undefined || isProgram(actor.id)) await requireSandboxedProver(project);
    const attempt = await attemptToSubmit(project, actor, task_id, diff === undefined);
    const report = { outcome: "done", hypothesis, summary, risks: risk, recommendation } as const;
    const [context, task] = [underClaim(project, actor, attempt), await getTask(project.store.db, task_id)];
    await (diff === undefined
      ? submitWorkspace(context, task, attempt, report)
      : submitDiff(context, task, attempt, report, diff));
    await proveNow(project, task_id);
  },
});
