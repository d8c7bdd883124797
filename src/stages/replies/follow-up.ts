import type { OutboxItem } from "../../core/records/outbox.ts";
import type { Signal } from "../../core/records/signal.ts";
import { count } from "../../core/text.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { threadOf } from "../../domain/outward/replies.ts";
import { loadWording } from "../../domain/outward/templates.ts";
import { findRecurrences, type Recurrence } from "../../domain/problems/recurrences.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Pending, Step, Waiting } from "../../domain/step.ts";
import { moveCluster } from "../../store/moves.ts";
import { enqueue, updateOutboxItem } from "../../store/outbox.ts";
import type { Db } from "../../store/schema.ts";
import { stableId } from "../../system/ids.ts";

const UNSENT = ["waiting", "approved", "failed"] as const;

type Plan = { subject: string } & (
  | { next: "withdraw"; outbox_id: string }
  | { next: "draft"; recurrence: Recurrence; readers: Signal[] }
  | { next: "close"; recurrence: Recurrence }
  | { next: "wait"; waiting: Waiting }
);

/** Follows reports that come after a fix: it drafts "already fixed", or proposes a reopening, which a person makes. */
export const followUpStep: Step = {
  name: "follow-up",
  role: "notifier",
  permission: "reply",
  survey: async (project, cluster_id) => (await makePlans(project, project.store.db, cluster_id)).map(describe),
  run: followUp,
};

async function makePlans({ config }: Project, db: Db, only?: string): Promise<Plan[]> {
  const recurrences = await findRecurrences(db, only);
  const wanted = new Set(recurrences.flatMap(keysOf));
  const plans = (await unsentDrafts(db, only))
    .filter(({ idempotency_key }) => !wanted.has(idempotency_key))
    .map(({ outbox_id, home, cluster_id }): Plan => ({ subject: home ?? cluster_id, next: "withdraw", outbox_id }));

  for (const recurrence of recurrences) {
    const subject = recurrence.cluster_id;
    const drafts: OutboxItem[] = [];
    const readers: Signal[] = [];
    for (const reader of recurrence.behind) {
      const key = keyOf(recurrence, reader);
      const draft = await db.selectFrom("outbox").selectAll().where("idempotency_key", "=", key).executeTakeFirst();
      if (draft) drafts.push(draft);
      else readers.push(reader);
    }
    const unread = drafts.find(({ status }) => status === "waiting");
    if (readers.length > 0 && !isSwitchedOff(config, "reply"))
      plans.push({ subject, next: "draft", recurrence, readers });
    else if (recurrence.proposesReopening) plans.push({ subject, next: "wait", waiting: proposeReopening(recurrence) });
    else if (unread) {
      const read = { operation: "outbox show", input: { outbox_id: unread.outbox_id } } as const;
      const waiting: Waiting = { subject, kind: "follow_up", on: "an owner", why: recurrence.why, ...read };
      plans.push({ subject, next: "wait", waiting });
    } else if (readers.length === 0 && drafts.length > 0 && drafts.every(({ status }) => status === "sent")) {
      plans.push({ subject, next: "close", recurrence });
    }
  }
  return plans;
}

function keyOf({ fix }: Recurrence, reader: Signal): string {
  return stableId("already-fixed", [fix.task_id, ...threadOf(reader)]);
}

function keysOf(recurrence: Recurrence): string[] {
  return recurrence.behind.map((reader) => keyOf(recurrence, reader));
}

type Draft = Pick<OutboxItem, "outbox_id" | "idempotency_key" | "cluster_id"> & { home: string | null };

/** An "already fixed" is the only reply without a task. `home` is the problem that its report is in by now. */
async function unsentDrafts(db: Db, only?: string): Promise<Draft[]> {
  const drafts = await db
    .selectFrom("outbox")
    .leftJoin("signals", "signals.signal_id", "outbox.signal_id")
    .select(["outbox_id", "idempotency_key", "outbox.cluster_id", "signals.cluster_id as home"])
    .where("outbox.status", "in", UNSENT)
    .where("outbox.kind", "=", "reply")
    .where("task_id", "is", null)
    .execute();
  return drafts.filter(({ home, cluster_id }) => only === undefined || only === (home ?? cluster_id));
}

function proposeReopening({ cluster_id, fix, why }: Recurrence): Waiting {
  return {
    subject: cluster_id,
    kind: "follow_up",
    on: "a triager",
    why: `${why}; to dismiss it, run \`hearsay cluster close ${cluster_id} --as obsolete --reason "Not back"\``,
    operation: "cluster reopen",
    input: { cluster_id: fix.cluster_id, reason: `Reported again in ${cluster_id}` },
  };
}

function describe(plan: Plan): Pending {
  const { subject } = plan;
  switch (plan.next) {
    case "wait":
      return plan.waiting;
    case "withdraw":
      return { subject, action: `withdraw ${plan.outbox_id}, which may no longer be true` };
    case "draft":
      return { subject, action: `draft ${count(plan.readers.length, "reply", "replies")}: ${plan.recurrence.why}` };
    case "close":
      return { subject, action: `close it as a duplicate of ${plan.recurrence.fix.cluster_id}` };
  }
}

async function followUp(context: Leased, cluster_id: string): Promise<string> {
  const write = await loadWording(context);
  return context.store.transaction(async (tx) => {
    const [plan] = await makePlans(context, tx, cluster_id);
    if (!plan || plan.next === "wait") return "nothing has changed";
    if (plan.next === "withdraw") {
      await updateOutboxItem(tx, plan.outbox_id, UNSENT, { status: "cancelled", retry_at: null });
      return `withdrew ${plan.outbox_id}, which may no longer be true`;
    }
    const { fix } = plan.recurrence;
    const at = context.store.now();
    if (plan.next === "close") {
      const reason = `duplicate: ${fix.cluster_id} was already fixed in ${fix.release}`;
      await moveCluster(tx, { cluster_id, to: "closed", actor: context.actor.id, at, reason, evidence: [fix.task_id] });
      return `closed as a ${reason}`;
    }
    const intents = plan.readers.map((reader) => ({
      kind: "reply" as const,
      idempotency_key: keyOf(plan.recurrence, reader),
      task_id: null,
      signal_id: reader.signal_id,
      body: write("already-fixed", reader, fix.release),
      // A match is only a guess, so it waits for a person even under `autonomy.reply: auto`.
      approved_by: null,
    }));
    await enqueue(tx, cluster_id, intents, at);
    return `${count(intents.length, "reply", "replies")} drafted: already fixed in ${fix.release}`;
  });
}
