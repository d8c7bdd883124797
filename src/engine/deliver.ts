import { setTimeout as sleep } from "node:timers/promises";
import { replyChannel } from "../adapters/channels/index.ts";
import { type Delivery, IN_FLIGHT_MS, type ReplyChannel } from "../core/ports/channel.ts";
import type { OutboxItem } from "../core/records/outbox.ts";
import type { Signal } from "../core/records/signal.ts";
import type { Project } from "../domain/project.ts";
import type { Leased, Pending, Step } from "../domain/step.ts";
import { getOutboxItem, listOutbox, updateOutboxItem } from "../store/outbox.ts";
import { pauseOn, refuseIfPaused } from "../store/pauses.ts";
import { getSignal } from "../store/signals/read.ts";
import { rememberOwnPost } from "../store/sources.ts";
import { getTask } from "../store/tasks.ts";
import { withWriteGuard } from "../system/write-guard.ts";
import { retryTime } from "./backoff.ts";
import { doubtAfterRestore } from "./restore-doubt.ts";

/** The only place from which Hearsay writes to the outside world. */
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
  const waiting = (why: string, command: string): Pending => ({ subject, on: "an owner", why, command });
  const markSent = `hearsay outbox mark-sent ${subject}`;
  if (status === "sending") return { subject, action: `find out whether the ${kind} went out` };
  if (status === "held")
    return waiting(`nobody knows whether the ${kind} went out; look, then mark or approve it`, markSent);
  if (project.config.autonomy.reply === "off")
    return waiting("autonomy.reply is off", `hearsay outbox cancel ${subject}`);
  if (!replyChannel(project, await getSignal(project.store.db, item.signal_id)))
    return waiting(`the ${kind} is a draft to send by hand`, `hearsay outbox show ${subject}`);
  if (status === "waiting") return waiting(`the ${kind} needs approval`, `hearsay outbox show ${subject}`);
  if (status === "failed" && (item.retry_at === null || item.retry_at > project.store.now())) {
    const retry = item.retry_at === null ? "is parked" : `is tried again at ${item.retry_at}`;
    return waiting(`the ${kind} was not sent, and ${retry}: ${item.error}`, `hearsay outbox approve ${subject}`);
  }
  const paused = await pauseOn(project.store.db, "replies");
  if (paused) return { subject, ...paused };
  return { subject, action: `send the ${kind} to ${item.signal_id} (try ${item.tries + 1}):\n${item.body}` };
}

async function deliver(context: Leased, outbox_id: string): Promise<string> {
  const { store, signal } = context;
  const item = await getOutboxItem(store.db, outbox_id);
  const recipient = await getSignal(store.db, item.signal_id);
  const channel = replyChannel(context, recipient);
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
    await refuseIfPaused(tx, "replies");
    // The problem may have been reopened while this item was held or on its way.
    const isStale = item.task_id !== null && (await getTask(tx, item.task_id)).ended_at !== null;
    const changes: Partial<OutboxItem> = isStale
      ? { status: "cancelled" }
      : { status: "sending", tries: item.tries + 1 };
    return updateOutboxItem(tx, outbox_id, ["approved", "failed"], changes);
  });
  if (sending?.status !== "sending") return `the ${item.kind} is no longer wanted`;
  const doubt = item.tries === 0 && (await doubtAfterRestore(context, channel, sending, recipient));
  if (doubt) return record(context, sending, recipient, doubt);
  // An earlier try may have arrived after all. Only a person who approves a held item can overrule a doubt.
  const found = item.tries > 0 ? await channel.find?.(sending, recipient, signal) : undefined;
  if (found?.outcome === "unknown" && item.error !== null) {
    const reason = `It could not be checked whether an earlier try arrived. ${found.reason}`;
    return record(context, sending, recipient, { outcome: "not_sent", reason });
  }
  // A service cannot check the fencing token, so it is checked at the last moment before each post.
  const fenced = withWriteGuard(signal, () => store.transaction(async () => {}));
  const delivery = found?.outcome === "sent" ? found : await channel.send(sending, recipient, fenced);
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
