import type { OutboxIntent, OutboxItem } from "../../core/records/outbox.ts";
import type { Signal } from "../../core/records/signal.ts";
import { count } from "../../core/text.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { findChangeInGit, releasedFact } from "../../domain/outward/facts.ts";
import { loadWording } from "../../domain/outward/templates.ts";
import { type Fix, findRecurrences, type Recurrence } from "../../domain/problems/recurrences.ts";
import type { Project } from "../../domain/project.ts";
import { threadOf } from "../../domain/reports/threads.ts";
import type { Leased, Pending, Step, Waiting } from "../../domain/step.ts";
import { moveCluster } from "../../store/moves.ts";
import { enqueue, listOutbox, listRepliesInThread } from "../../store/outbox.ts";
import type { Db } from "../../store/schema.ts";
import { stableId } from "../../system/ids.ts";
import { listAnswerWaits } from "./answer-waits.ts";

type Plan = { subject: string } & (
  | { next: "draft"; recurrence: Recurrence; readers: Signal[] }
  | { next: "close"; recurrence: Recurrence }
  | { next: "wait"; waiting: Waiting }
);

/**
 * Follows reports that come after a fix: it drafts "already fixed", or proposes a reopening, which a person makes. It also
 * lists the answers to Hearsay's posts that nobody has read.
 */
export const followUpStep: Step = {
  name: "follow-up",
  role: "notifier",
  permission: "reply",
  async survey(project, cluster_id) {
    const isReleased = async (fix: Fix): Promise<boolean> => !(await findChangeInGit(project, releasedFact(fix)));
    const plans = await makePlans(project, project.store.db, cluster_id, isReleased);
    // A proposal to reopen already brings a person to the answers behind it.
    const proposed = new Set(
      plans.flatMap((plan) =>
        plan.next === "wait" && plan.waiting.operation === "cluster reopen" ? plan.subject : [],
      ),
    );
    const answers = await listAnswerWaits(project.store.db, cluster_id);
    return [...plans.map(describe), ...answers.filter(({ subject }) => !proposed.has(subject))];
  },
  run: followUp,
};

/** `isReleased` asks git, so only the survey gives it: a transaction must not wait for git. */
async function makePlans(
  { config }: Project,
  db: Db,
  only?: string,
  isReleased = async (_: Fix): Promise<boolean> => true,
): Promise<Plan[]> {
  const plans: Plan[] = [];
  for (const recurrence of await findRecurrences(db, only)) {
    const subject = recurrence.cluster_id;
    const drafts: OutboxItem[] = [];
    const readers: Signal[] = [];
    for (const reader of recurrence.behind) {
      const draft = await findDraft(db, recurrence, reader);
      if (draft) drafts.push(draft);
      else readers.push(reader);
    }
    const unread = drafts.find(({ status }) => status === "waiting");
    if (readers.length > 0 && !isSwitchedOff(config, "reply") && (await isReleased(recurrence.fix)))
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

/** A conversation that spans two channels has a key for each, and either will do. */
async function findDraft(db: Db, recurrence: Recurrence, reader: Signal): Promise<OutboxItem | undefined> {
  const [draft] = await listOutbox(db, { idempotency_key: keyOf(recurrence, reader) });
  if (draft && !draft.withdrawn_at) return draft;
  return (await listRepliesInThread(db, reader)).find(({ asserts }) =>
    asserts.some((claim) => claim.fact === "older_version" && claim.task_id === recurrence.fix.task_id),
  );
}

function keyOf({ fix }: Recurrence, reader: Signal): string {
  return stableId("already-fixed", [fix.task_id, ...threadOf(reader)]);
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
    const { fix } = plan.recurrence;
    const at = context.store.now();
    if (plan.next === "close") {
      const reason = `duplicate: ${fix.cluster_id} was already fixed in ${fix.release}`;
      await moveCluster(tx, { cluster_id, to: "closed", actor: context.actor.id, at, reason, evidence: [fix.task_id] });
      return `closed as a ${reason}`;
    }
    const intents = plan.readers.map(
      (reader): OutboxIntent => ({
        kind: "reply",
        idempotency_key: keyOf(plan.recurrence, reader),
        task_id: null,
        signal_id: reader.signal_id,
        body: write("already-fixed", reader, fix.release),
        asserts: [{ fact: "older_version", task_id: fix.task_id }, releasedFact(fix)],
        // A match is only a guess, so it waits for a person even under `autonomy.reply: auto`.
        approved_by: null,
      }),
    );
    await enqueue(tx, cluster_id, intents, at);
    return `${count(intents.length, "reply", "replies")} drafted: already fixed in ${fix.release}`;
  });
}
