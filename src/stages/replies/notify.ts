import { refused } from "../../core/errors.ts";
import type { State } from "../../core/lifecycle.ts";
import { isSettled, type OutboxIntent } from "../../core/records/outbox.ts";
import type { Signal } from "../../core/records/signal.ts";
import type { Task } from "../../core/records/task.ts";
import { count } from "../../core/text.ts";
import { autoApprover, isSwitchedOff } from "../../domain/outward/door.ts";
import { findChangeInGit, releasedFact } from "../../domain/outward/facts.ts";
import { loadWording, type Wording } from "../../domain/outward/templates.ts";
import type { Project } from "../../domain/project.ts";
import { recipients, threadOf } from "../../domain/reports/threads.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { requireAllowed } from "../../domain/tasks/eligibility.ts";
import { moveTask } from "../../domain/tasks/move.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { historyOf } from "../../store/moves.ts";
import { enqueue, listOutbox, listRepliesInThread } from "../../store/outbox.ts";
import type { Db } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { originalReportsOf } from "../../store/tasks.ts";
import { stableId } from "../../system/ids.ts";

interface Plan {
  /** Left out when only drafts are added. */
  to?: State;
  reason: string;
  drafts?: true;
}

/** Drafts one reply per thread, and moves the task on as the outbox settles them. */
export const notifyStep: Step = taskStep({
  name: "notify",
  role: "notifier",
  permission: "reply",
  states: ["verified", "notification_pending", "notification_failed", "notified"],
  async assess(project, task) {
    const plan = await planNext(project, project.store.db, task);
    // With its release gone, the follow-git step moves the task back instead.
    if (!plan || (task.status !== "notified" && (await findChangeToRelease(project, task)))) return undefined;
    return { action: `${plan.to ? `move it to ${plan.to}` : "add to the outbox"}: ${plan.reason}` };
  },
  async run(context, task) {
    const write = await loadWording(context);
    return context.store.transaction(async (tx) => {
      const plan = await planNext(context, tx, task);
      if (!plan) return "nothing has changed";
      const { to, reason } = plan;
      const intents = plan.drafts ? await draftReplies(context, tx, task, write) : [];
      if (to) await moveTask(tx, context, task, to, { reason, intents });
      else await enqueue(tx, task.cluster_id, intents, context.store.now());
      return reason;
    });
  },
});

async function findChangeToRelease(project: Project, task: Task): Promise<string | undefined> {
  return task.release ? findChangeInGit(project, releasedFact({ ...task, release: task.release })) : undefined;
}

async function planNext(project: Project, db: Db, task: Task): Promise<Plan | undefined> {
  if (task.status === "notified") return { to: "closed", reason: "nothing is left to do" };
  const missing = (await untold(project, db, task)).length;
  const drafts: Plan = { reason: `${count(missing, "reply", "replies")} drafted`, drafts: true };
  const replies = await listOutbox(db, { task_id: task.task_id });
  if (task.status === "verified") {
    // It has replies already if an earlier release was taken back.
    if (missing > 0 || replies.length > 0) return { ...drafts, to: "notification_pending" };
    return {
      to: "closed",
      reason: isSwitchedOff(project.config, "reply") ? "replies are off" : "there is nobody to tell",
    };
  }
  // Reports can join the problem after the first drafts were made.
  if (missing > 0) return drafts;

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

/** The first report of each thread that has no draft, or only a withdrawn one. */
async function untold({ config }: Project, db: Db, task: Task): Promise<Signal[]> {
  if (isSwitchedOff(config, "reply") || !task.release) return [];
  const drafts = await listOutbox(db, { task_id: task.task_id });
  const drafted = new Set(drafts.flatMap(({ idempotency_key, withdrawn_at }) => (withdrawn_at ? [] : idempotency_key)));
  const readers: Signal[] = [];
  for (const reporter of recipients(await signalsOf(db, task.cluster_id))) {
    if (drafted.has(keyOf(task, reporter))) continue;
    // A conversation that spans two channels has a key for each, and either will do.
    const replies = drafted.size > 0 ? await listRepliesInThread(db, reporter) : [];
    if (!replies.some(({ task_id }) => task_id === task.task_id)) readers.push(reporter);
  }
  return readers;
}

function keyOf({ task_id }: Task, reporter: Signal): string {
  return stableId("reply", [task_id, ...threadOf(reporter)]);
}

async function draftReplies(project: Project, db: Db, task: Task, write: Wording): Promise<OutboxIntent[]> {
  const { task_id, cluster_id, release } = task;
  if (!release) return [];
  const moves = (await historyOf(db, cluster_id)).filter((move) => move.task_id === task_id);
  const isVerified = moves.findLast(({ to }) => to === "released" || to === "verified")?.to === "verified";
  const originals = await originalReportsOf(db, task_id);
  return (await untold(project, db, task)).map((reporter) => ({
    kind: "reply",
    idempotency_key: keyOf(task, reporter),
    task_id,
    signal_id: reporter.signal_id,
    body: write(isVerified ? "fixed" : "attested", reporter, release),
    asserts: [{ fact: "in_problem", cluster_id }, releasedFact({ ...task, release })],
    // That the fix also settles a report which came with a later merge, or after it, is only a guess.
    approved_by: originals && !originals.includes(reporter.signal_id) ? null : autoApprover(project.config, "reply"),
  }));
}

/** An owner's word for a fix that no test can show. Reporters are asked to confirm it, and nothing calls it verified. */
export async function attest(context: Leased, task: Task, reason: string): Promise<void> {
  await requireAllowed(context, task, "attest");
  const change = await findChangeToRelease(context, task);
  if (change)
    throw refused("release_changed", `${task.task_id} cannot be attested: ${change}.`, "Run `hearsay run --once`.");
  const write = await loadWording(context);
  return context.store.transaction(async (tx) => {
    const intents = await draftReplies(context, tx, task, write);
    await moveTask(tx, context, task, "notification_pending", { reason: `Attested, not verified: ${reason}`, intents });
  });
}
