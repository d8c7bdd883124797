import { setTimeout as sleep } from "node:timers/promises";
import { type Delivery, IN_FLIGHT_MS, type ReplyChannel } from "../core/ports/channel.ts";
import type { OutboxItem } from "../core/records/outbox.ts";
import type { Signal } from "../core/records/signal.ts";
import { isSwitchedOff, requireOpenDoor, waitAtDoor } from "../domain/outward/door.ts";
import { openReplyChannel } from "../domain/outward/replies.ts";
import type { Project } from "../domain/project.ts";
import type { Leased, Pending, Step } from "../domain/step.ts";
import { getOutboxItem, listOutbox, updateOutboxItem } from "../store/outbox.ts";
import { getSignal } from "../store/signals/read.ts";
import { rememberOwnPost } from "../store/sources.ts";
import { getTask } from "../store/tasks.ts";
import { checkAfterRestore } from "./after-restore.ts";
import { retryTime } from "./failures.ts";

/** Sends the replies and questions in the outbox. */
export const deliverStep: Step = {
  name: "deliver",
  role: "notifier",
  permission: "reply",
  async survey(project, outbox_id) {
    const statuses = ["waiting", "approved", "sending", "failed", "held"] as const;
    return Promise.all(
      (await listOutbox(project.store.db, { statuses, outbox_id })).map((item) => assess(project, item)),
    );
  },
  run: deliver,
};

async function assess(project: Project, item: OutboxItem): Promise<Pending> {
  const { outbox_id: subject, kind, status } = item;
  const wait = {
    subject,
    kind: status === "held" || status === "failed" ? "held" : "reply",
    on: "an owner",
    input: { outbox_ids: [subject] as string[] },
  } as const;
  const toRead = { ...wait, operation: "outbox show", input: { outbox_id: subject } } as const;
  if (status === "sending") return { subject, action: `find out whether the ${kind} went out` };
  if (status === "held") {
    const why = `nobody knows whether the ${kind} went out; look, then mark or approve it`;
    return { ...wait, why, operation: "outbox mark-sent" };
  }
  if (isSwitchedOff(project.config, "reply"))
    return { ...wait, why: "autonomy.reply is off", operation: "outbox cancel" };
  if (!openReplyChannel(project, await getSignal(project.store.db, item.signal_id)))
    return { ...toRead, why: `the ${kind} is a draft to send by hand` };
  if (status === "waiting") return { ...toRead, why: `the ${kind} needs approval` };
  if (status === "failed" && (item.retry_at === null || item.retry_at > project.store.now())) {
    const retry = item.retry_at === null ? "is parked" : `is tried again at ${item.retry_at}`;
    return { ...wait, why: `the ${kind} was not sent, and ${retry}: ${item.error}`, operation: "outbox approve" };
  }
  const action = `send the ${kind} to ${item.signal_id} (try ${item.tries + 1}):\n${item.body}`;
  return { subject, ...((await waitAtDoor(project, "reply")) ?? { action }) };
}

async function deliver(context: Leased, outbox_id: string): Promise<string> {
  const { store, signal } = context;
  const item = await getOutboxItem(store.db, outbox_id);
  const recipient = await getSignal(store.db, item.signal_id);
  const channel = openReplyChannel(context, recipient);
  if (item.status === "sending" || !channel) {
    const found = channel && (await findInterrupted(channel, item, recipient, signal));
    if (found?.outcome !== "not_sent")
      return record(
        context,
        item,
        recipient,
        found ?? { outcome: "unknown", reason: "Hearsay stopped while it was being sent." },
      );
    await store.transaction((tx) => updateOutboxItem(tx, outbox_id, ["sending"], { status: "approved" }));
    return `the ${item.kind} had not gone out`;
  }

  const sending = await store.transaction(async (tx) => {
    await requireOpenDoor(context, tx, "reply");
    // The problem may have been reopened while this item was held or on its way.
    const isStale = item.task_id !== null && (await getTask(tx, item.task_id)).ended_at !== null;
    const changes: Partial<OutboxItem> = isStale
      ? { status: "cancelled" }
      : { status: "sending", tries: item.tries + 1 };
    return updateOutboxItem(tx, outbox_id, ["approved", "failed"], changes);
  });
  if (sending?.status !== "sending") return `the ${item.kind} is no longer wanted`;
  const doubt = item.tries === 0 && (await checkAfterRestore(context, channel, sending, recipient));
  if (doubt) return record(context, sending, recipient, doubt);
  // An earlier try may have arrived after all. Only a person who approves a held item can overrule a doubt.
  const found = item.tries > 0 ? await channel.find?.(sending, recipient, signal) : undefined;
  if (found?.outcome === "unknown" && item.error !== null) {
    const reason = `It could not be checked whether an earlier try arrived. ${found.reason}`;
    return record(context, sending, recipient, { outcome: "not_sent", reason });
  }
  const delivery = found?.outcome === "sent" ? found : await channel.send(sending, recipient, signal);
  return record(context, sending, recipient, delivery);
}

/** The post of a process that has just died may still be on its way, so one look is not enough. */
async function findInterrupted(
  channel: ReplyChannel,
  item: OutboxItem,
  recipient: Signal,
  signal: AbortSignal,
): Promise<Delivery | undefined> {
  const atOnce = await channel.find?.(item, recipient, signal);
  if (atOnce?.outcome !== "not_sent") return atOnce;
  await sleep(IN_FLIGHT_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
  return channel.find?.(item, recipient, signal);
}

async function record(
  { store }: Leased,
  item: OutboxItem,
  { source, source_scope }: Signal,
  delivery: Delivery,
): Promise<string> {
  const settle = (changes: Partial<OutboxItem>): Promise<unknown> =>
    store.transaction((tx) => updateOutboxItem(tx, item.outbox_id, ["sending"], { retry_at: null, ...changes }));
  switch (delivery.outcome) {
    case "sent": {
      const source_id = delivery.post_id;
      if (source_id) await store.transaction((tx) => rememberOwnPost(tx, { source, source_scope, source_id }));
      await settle({ status: "sent", sent_at: store.now(), receipt: delivery.receipt, error: null });
      return `sent the ${item.kind} to ${item.signal_id}`;
    }
    case "not_sent":
      await settle({ status: "failed", error: delivery.reason, retry_at: retryTime(item.tries, store.now()) });
      return `the ${item.kind} was not sent: ${delivery.reason}`;
    case "unknown":
      await settle({ status: "held", error: delivery.reason });
      return `held the ${item.kind} for a person: ${delivery.reason}`;
  }
}
