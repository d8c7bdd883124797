import { resolve } from "node:path";
import { z } from "zod";
import { invalid, refused } from "../../core/errors.ts";
import { illegalMove } from "../../core/lifecycle.ts";
import type { Attempt } from "../../core/records/task.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased } from "../../domain/step.ts";
import { underLease } from "../../engine/lease.ts";
import { CLAIM_MS, claimOf, claimTask, giveUpClaim } from "../../stages/work/by-hand.ts";
import { latestAttempt } from "../../store/attempts.ts";
import { liveLeases, renewLease } from "../../store/leases.ts";
import { getTask } from "../../store/tasks.ts";
import { Flag, projectOperation, Text } from "../operation.ts";
import { TaskInput, taskOperation, withTask } from "./operation.ts";

/** The caller's own latest attempt at a task that is being implemented. */
export async function ownAttempt({ store }: Project, actor: Actor, task_id: string, wanted: string): Promise<Attempt> {
  const { status } = await getTask(store.db, task_id);
  const claim = `Run \`hearsay task claim ${task_id}\` first.`;
  if (status !== "implementing") throw illegalMove(task_id, status, wanted, status === "accepted" ? claim : undefined);
  const attempt = await latestAttempt(store.db, task_id);
  if (attempt?.worker === actor.id) return attempt;
  throw refused("not_claimed", `${task_id} is being worked on by ${attempt?.worker}, not ${actor.id}.`, claim);
}

export function underClaim(project: Project, actor: Actor, attempt: Attempt): Leased {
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
