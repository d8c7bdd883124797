import { resolve } from "node:path";
import { z } from "zod";
import { refused } from "../core/errors.ts";
import { illegalMove } from "../core/lifecycle.ts";
import type { Attempt } from "../core/records/task.ts";
import type { Actor } from "../core/roles.ts";
import { underLease } from "../engine/lease.ts";
import { runStep } from "../engine/run-step.ts";
import { requireHead } from "../stages/common/patch.ts";
import type { Project } from "../stages/project.ts";
import { proveLinkedStep } from "../stages/release/prove-linked.ts";
import type { Leased } from "../stages/step.ts";
import { CLAIM_MS, canResume, claimOf, claimTask, giveUpClaim, submitWorkspace } from "../stages/work/by-hand.ts";
import { proveStep } from "../stages/work/prove.ts";
import { proveAgain, waiveGate } from "../stages/work/unblock.ts";
import { latestAttempt } from "../store/attempts.ts";
import { renewLease } from "../store/leases.ts";
import { getTask, updateTask } from "../store/tasks.ts";
import { Flag, Text, Texts } from "./operation.ts";
import { SeenHead, TaskInput, taskOperation, withTask } from "./task-operation.ts";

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

async function proveNow(project: Project, task_id: string): Promise<void> {
  const outcome = (await runStep(project, proveStep, task_id)) ?? (await runStep(project, proveLinkedStep, task_id));
  if (outcome && outcome.result !== "done")
    project.progress({ message: `The proof could not run: ${outcome.message}` });
}

export const workOperations = {
  "task start": taskOperation({
    permission: "decide",
    input: TaskInput,
    async act({ task_id }, { store, config }, actor) {
      const { status } = await getTask(store.db, task_id);
      if (!["accepted", "implementing", "review_pending"].includes(status))
        throw illegalMove(task_id, status, "be started");
      if (config.autonomy.work === "off")
        throw refused("work_off", "autonomy.work is off, so no agent starts.", "Set it to ask.");
      await updateTask(store.db, task_id, { started_by: actor.id });
    },
  }),

  "task claim": taskOperation({
    permission: "work",
    input: TaskInput.extend({ dir: Text.optional(), fresh: Flag }),
    async act({ task_id, dir, fresh }, project, actor) {
      const last = await latestAttempt(project.store.db, task_id);
      const isHeld = last?.status === "running" && last.worker === actor.id;
      if (isHeld && (await renewLease(project.store.db, claimOf(last), CLAIM_MS))) {
        if (!fresh && (!dir || resolve(dir) === last.workspace)) return;
        throw refused(
          "already_claimed",
          `You hold ${task_id} already, in ${last.workspace}.`,
          `For a new clone, run \`hearsay task unclaim ${task_id}\` first.`,
        );
      }
      await withTask(project, actor, task_id, (context, task) =>
        claimTask(context, task, { dir: dir && resolve(dir), fresh }),
      );
    },
  }),

  "task submit": taskOperation({
    permission: "work",
    input: TaskInput.extend({
      hypothesis: Text.optional(),
      summary: Text.optional(),
      risk: Texts,
      recommendation: Text.optional(),
    }),
    async act({ task_id, hypothesis = "", summary = "", risk, recommendation = null }, project, actor) {
      const last = await ownAttempt(project, actor, task_id, "take a patch");
      if (last.status !== "running" && !(await canResume(project, await getTask(project.store.db, task_id), last))) {
        throw refused(
          "stale_workspace",
          `The workspace ${last.workspace} is gone, or too far behind the target.`,
          `\`hearsay task claim ${task_id}\` makes a new one, with your last patch if that still fits.`,
        );
      }
      // After a refused patch, submitting again from the same workspace is the next attempt.
      const attempt =
        last.status === "running"
          ? last
          : await withTask(project, actor, task_id, (context, task) => claimTask(context, task, { fresh: false }));
      const report = { outcome: "done", hypothesis, summary, risks: risk, recommendation } as const;
      await submitWorkspace(
        underClaim(project, actor, attempt),
        await getTask(project.store.db, task_id),
        attempt,
        report,
      );
      await proveNow(project, task_id);
    },
  }),

  "task unclaim": taskOperation({
    permission: "work",
    input: TaskInput.extend({ reason: z.string().default(""), cannot_reproduce: Flag }),
    async act({ task_id, reason, cannot_reproduce }, project, actor) {
      const attempt = await ownAttempt(project, actor, task_id, "be given back");
      const giveUp = (context: Leased): Promise<void> => giveUpClaim(context, attempt, reason, cannot_reproduce);
      await (attempt.status === "running"
        ? giveUp(underClaim(project, actor, attempt))
        : withTask(project, actor, task_id, giveUp));
    },
  }),

  "task prove": taskOperation({
    permission: "check",
    input: TaskInput,
    async act({ task_id }, project, actor) {
      await withTask(project, actor, task_id, proveAgain);
      await proveNow(project, task_id);
    },
  }),

  "task waive": taskOperation({
    permission: "waive",
    input: TaskInput.extend({ gate: Text, reason: Text, head: SeenHead }),
    act: ({ task_id, gate, reason, head }, project, actor) =>
      withTask(project, actor, task_id, async (context, task) => {
        await requireHead(context.store.db, task, head);
        await waiveGate(context, task, gate, reason);
      }),
  }),
};
