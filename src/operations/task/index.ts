import { z } from "zod";
import type { Config } from "../../core/config/config.ts";
import { isReviewedOnForge } from "../../core/config/forge.ts";
import { HearsayError, invalid, refused } from "../../core/errors.ts";
import { Status } from "../../core/records/common.ts";
import { type Finding, ReviewReport, type Task } from "../../core/records/task.ts";
import type { Waiting } from "../../domain/step.ts";
import { permissionFor, requireAllowed } from "../../domain/tasks/eligibility.ts";
import { requireTaskAsSeen } from "../../domain/tasks/patch.ts";
import { readAgenda } from "../../engine/agenda.ts";
import { mergeStep, mergeTask } from "../../stages/release/merge.ts";
import { nominateByHand } from "../../stages/release/nominate.ts";
import { publishStep, publishTask } from "../../stages/release/publish.ts";
import { rollBack } from "../../stages/release/rollback.ts";
import { attest } from "../../stages/replies/notify.ts";
import { reviewByHand } from "../../stages/review/by-hand.ts";
import { reviewStep } from "../../stages/review/review.ts";
import { cancelTask } from "../../stages/triage/decide.ts";
import { proveStep } from "../../stages/work/prove.ts";
import { workStep } from "../../stages/work/run-agent.ts";
import { proveAgain, waiveGate } from "../../stages/work/unblock.ts";
import { getTask, updateTask } from "../../store/tasks.ts";
import { Count, Flag, readOperation, Text, Texts } from "../operation.ts";
import { claim, proveNow, renew, submit, unclaim } from "./by-hand.ts";
import { link } from "./link.ts";
import { leasedAction, SEEN_TASK, TaskInput, taskOperation, withTask } from "./operation.ts";
import { viewTask } from "./view.ts";

/** `src/a.js:12: what is wrong`, or just the words. */
function parseFinding(text: string): Finding {
  const [, file, line, message] = text.match(/^(\S+):(\d+):?\s+(.+)$/s) ?? [];
  return message ? { file, line: Number(line), message } : { message: text };
}

/** Callers are promised one exit code for a merge that did not happen, whatever the cause. */
function asRefusal(error: unknown): never {
  if (!(error instanceof HearsayError)) throw error;
  throw refused(error.code, error.message, error.hint, { cause: error });
}

const STEPS = [workStep, proveStep, reviewStep, publishStep, mergeStep];

interface WaitingTask extends Task, Omit<Waiting, "subject"> {
  step: string;
  command: string;
  /** The `task` command that lets it go on. Null where it takes more than a yes. */
  needs: "start" | "review" | "publish" | "merge" | null;
}

function nextAction({ step, operation }: Waiting & { step: string }, config: Config): WaitingTask["needs"] {
  const action = (["start", "publish", "merge"] as const).find((each) => operation === `task ${each}`);
  // A person can review even while the reviewer agent is paused.
  return action ?? (step === reviewStep.name && !isReviewedOnForge(config) ? "review" : null);
}

const listWaiting = readOperation({
  input: z.strictObject({ limit: Count.optional() }),
  async run({ limit }, project): Promise<WaitingTask[]> {
    const { waiting } = await readAgenda(project, STEPS);
    // Two steps can be stopped by one thing.
    const firsts = waiting.filter(
      (each, place) => waiting.findIndex(({ subject }) => subject === each.subject) === place,
    );
    return Promise.all(
      firsts.slice(0, limit).map(async (each) => {
        const { subject, ...wait } = each;
        return { ...(await getTask(project.store.db, subject)), ...wait, needs: nextAction(each, project.config) };
      }),
    );
  },
});

export const taskOperations = {
  "task list": readOperation({
    paging: { by: "limit" },
    input: z.strictObject({ status: Status.optional(), open: Flag, limit: Count.optional() }),
    run({ status, open, limit }, { store }) {
      let query = store.db.selectFrom("tasks").selectAll().orderBy("created_at", "desc").orderBy("task_id");
      if (open) query = query.where("ended_at", "is", null);
      if (status) query = query.where("status", "=", status);
      return (limit ? query.limit(limit) : query).execute();
    },
  }),

  "task show": readOperation({
    input: TaskInput.extend({ diff: Flag }),
    run: ({ task_id, diff }, project) => viewTask(project, task_id, diff),
  }),

  "task waiting": listWaiting,

  "task start": taskOperation({
    permission: permissionFor("start"),
    input: TaskInput,
    async act({ task_id }, project, actor) {
      await project.store.transaction(async (tx) => {
        await requireAllowed(project, await getTask(tx, task_id), "start", tx);
        await updateTask(tx, task_id, { started_by: actor.id });
      });
    },
  }),

  "task claim": claim,
  "task renew": renew,
  "task submit": submit,
  "task unclaim": unclaim,

  "task prove": taskOperation({
    permission: permissionFor("prove"),
    input: TaskInput,
    async act({ task_id }, project, actor) {
      await withTask(project, actor, task_id, proveAgain);
      await proveNow(project, task_id);
    },
  }),

  "task waive": leasedAction(
    "waive",
    TaskInput.extend({ gate: Text, reason: Text, ...SEEN_TASK }),
    (context, task, { gate, reason }) => waiveGate(context, task, gate, reason),
  ),

  "task review": taskOperation({
    permission: permissionFor("approve"),
    input: TaskInput.extend({
      verdict: ReviewReport.shape.verdict,
      ...SEEN_TASK,
      finding: Texts,
      risk: Texts,
      recommendation: Text.optional(),
    }),
    act({ task_id, verdict, finding, risk, recommendation = null, ...seen }, project, actor) {
      if (verdict === "request_changes" && finding.length === 0) {
        throw invalid(
          "finding_missing",
          "The worker needs to know what to change.",
          'Add `finding` "src/a.js:12: what is wrong".',
          { field: "finding" },
        );
      }
      const report = { verdict, findings: finding.map(parseFinding), risks: risk, recommendation };
      return withTask(project, actor, task_id, (context, task) => reviewByHand(context, task, report, seen));
    },
  }),

  "task publish": leasedAction("publish", TaskInput.extend(SEEN_TASK), publishTask),

  "task merge": taskOperation({
    permission: permissionFor("merge"),
    input: TaskInput.extend(SEEN_TASK),
    async act({ task_id, ...seen }, project, actor) {
      const outcome = await withTask(project, actor, task_id, async (context, task) => {
        await requireTaskAsSeen(context.store.db, task, seen);
        return mergeTask(context, task, { isApproved: true });
      }).catch(asRefusal);
      const refusal = "sentBack" in outcome ? outcome.sentBack : "heldUp" in outcome && outcome.heldUp;
      if (refusal) throw refused("merge_refused", refusal, `See \`hearsay task show ${task_id}\`.`);
    },
  }),

  "task link": link,

  "task release": leasedAction("release", TaskInput.extend({ tag: Text }), (context, task, { tag }) =>
    nominateByHand(context, task, tag),
  ),

  "task attest": leasedAction("attest", TaskInput.extend({ reason: Text }), (context, task, { reason }) =>
    attest(context, task, reason),
  ),

  "task rollback": leasedAction("rollback", TaskInput, rollBack),

  "task cancel": taskOperation({
    permission: permissionFor("cancel"),
    input: TaskInput.extend({ reason: Text }),
    act: ({ task_id, reason }, project, actor) => cancelTask(project, actor, task_id, reason),
  }),
};
