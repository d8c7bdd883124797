import { illegalMove, type State } from "../../core/lifecycle.ts";
import { isSettled, type OutboxIntent } from "../../core/records/outbox.ts";
import type { Task } from "../../core/records/task.ts";
import { count } from "../../core/text.ts";
import { historyOf } from "../../store/moves.ts";
import { enqueue, listOutbox } from "../../store/outbox.ts";
import { signalsOf } from "../../store/signals.ts";
import type { Db } from "../../store/tables.ts";
import { stableId } from "../../system/ids.ts";
import { recipients, standingApproval, threadOf, wordingFor } from "../common/messages.ts";
import { moveTask } from "../common/move-task.ts";
import { taskStep } from "../common/task-step.ts";
import type { Project } from "../project.ts";
import type { Leased, Step } from "../step.ts";

interface Plan {
  /** Left out when only drafts are added. */
  to?: State;
  reason: string;
  intents?: OutboxIntent[];
}

/** Drafts one reply per thread, and moves the task on as the outbox settles them. */
export const notifyStep: Step = taskStep({
  name: "notify",
  role: "notifier",
  permission: "reply",
  states: ["verified", "notification_pending", "notification_failed", "notified"],
  async assess(project, task) {
    const plan = await planNext(project, project.store.db, task);
    return plan && { action: `${plan.to ? `move it to ${plan.to}` : "add to the outbox"}: ${plan.reason}` };
  },
  run: (context, task) =>
    context.store.transaction(async (tx) => {
      const plan = await planNext(context, tx, task);
      if (!plan) return "nothing has changed";
      const { to, ...grounds } = plan;
      if (to) await moveTask(tx, context, task, to, grounds);
      else await enqueue(tx, task.cluster_id, plan.intents ?? [], context.store.now());
      return plan.reason;
    }),
});

async function planNext(project: Project, db: Db, task: Task): Promise<Plan | undefined> {
  if (task.status === "notified") return { to: "closed", reason: "nothing is left to do" };
  const intents = await missingReplies(project, db, task);
  const drafts = { reason: `${count(intents.length, "reply", "replies")} drafted`, intents };
  if (task.status === "verified") {
    if (intents.length > 0) return { ...drafts, to: "notification_pending" };
    return {
      to: "closed",
      reason: project.config.autonomy.reply === "off" ? "replies are off" : "there is nobody to tell",
    };
  }
  // Reports can join the problem after the first drafts were made.
  if (intents.length > 0) return drafts;

  const replies = await listOutbox(db, { task_id: task.task_id });
  const hasFailed = replies.some(({ status }) => status === "failed");
  if (task.status === "notification_failed")
    return hasFailed ? undefined : { to: "notification_pending", reason: "no reply is failing now" };
  if (hasFailed) return { to: "notification_failed", reason: "a reply could not be sent" };
  if (!replies.every(isSettled)) return undefined;
  const sent = replies.filter(({ status }) => status === "sent").length;
  return sent > 0
    ? { to: "notified", reason: `${count(sent, "reply", "replies")} sent` }
    : { to: "closed", reason: "no reply was sent" };
}

async function missingReplies(
  { config }: Project,
  db: Db,
  { task_id, cluster_id, release }: Task,
): Promise<OutboxIntent[]> {
  if (config.autonomy.reply === "off" || !release) return [];
  const drafted = new Set((await listOutbox(db, { task_id })).map(({ idempotency_key }) => idempotency_key));
  const isVerified = (await historyOf(db, cluster_id)).some(
    (move) => move.task_id === task_id && move.to === "verified",
  );
  return recipients(await signalsOf(db, cluster_id))
    .map(
      (reporter): OutboxIntent => ({
        kind: "reply",
        idempotency_key: stableId("reply", [task_id, ...threadOf(reporter)]),
        task_id,
        signal_id: reporter.signal_id,
        body: wordingFor(reporter)[isVerified ? "fixed" : "attested"](release),
        approved_by: standingApproval(config),
      }),
    )
    .filter(({ idempotency_key }) => !drafted.has(idempotency_key));
}

/** An owner's word for a fix that no test can show. Reporters are asked to confirm it, and nothing calls it verified. */
export function attest(context: Leased, task: Task, reason: string): Promise<void> {
  if (task.status !== "released") throw illegalMove(task.task_id, task.status, "be attested");
  return context.store.transaction(async (tx) => {
    const intents = await missingReplies(context, tx, task);
    await moveTask(tx, context, task, "notification_pending", { reason: `Attested, not verified: ${reason}`, intents });
  });
}
