import type { Delivery, ReplyChannel } from "../core/ports/channel.ts";
import { MESSAGES, type OutboxItem, UNSENT } from "../core/records/outbox.ts";
import type { Signal } from "../core/records/signal.ts";
import type { Wait } from "../core/records/wait.ts";
import { isSwitchedOff, requireOpenDoor, waitAtDoor } from "../domain/outward/door.ts";
import { type FactCheck, factCheck } from "../domain/outward/facts.ts";
import { fetchTarget } from "../domain/outward/forge.ts";
import { findInFlight } from "../domain/outward/in-flight.ts";
import { openReplyChannel } from "../domain/outward/replies.ts";
import type { Project } from "../domain/project.ts";
import type { Leased, Pending, Step } from "../domain/step.ts";
import { getOutboxItem, listOutbox, updateOutboxItem, withdraw } from "../store/outbox.ts";
import { getSignal } from "../store/signals/read.ts";
import { rememberOwnPost } from "../store/sources.ts";
import { checkAfterRestore } from "./after-restore.ts";
import { retryTime } from "./failures.ts";

/** Sends the messages in the outbox, and withdraws those that are no longer true. */
export const deliverStep: Step = {
  name: "deliver",
  role: "notifier",
  permission: "reply",
  async survey(project, outbox_id) {
    const items = await listOutbox(project.store.db, {
      kinds: MESSAGES,
      statuses: [...UNSENT, "sending", "held"],
      outbox_id,
    });
    const check = factCheck(project);
    return Promise.all(items.map((item) => assess(project, item, check)));
  },
  run: deliver,
};

async function assess(project: Project, item: OutboxItem, check: FactCheck): Promise<Pending> {
  const { outbox_id: subject, kind, status } = item;
  if (status === "sending") return { subject, action: `find out whether the ${kind} went out` };
  // A held item may have gone out, so it is too late to withdraw it.
  const untrue = status !== "held" && (await check(item));
  if (untrue) return { subject, action: `withdraw the ${kind}: ${untrue}` };
  const action = `send the ${kind} to ${item.signal_id} (try ${item.tries + 1}):\n${item.body}`;
  return { subject, ...((await findWait(project, item)) ?? { action }) };
}

async function findWait(project: Project, item: OutboxItem): Promise<Wait | undefined> {
  const { outbox_id, kind, status } = item;
  const wait = {
    kind: status === "held" || status === "failed" ? "held" : "reply",
    on: "an owner",
    input: { outbox_ids: [outbox_id] as string[] },
  } as const;
  const toRead = { ...wait, operation: "outbox show", input: { outbox_id } } as const;
  if (status === "held") {
    const why = `nobody knows whether the ${kind} went out; look, then mark or approve it`;
    return { ...wait, why, operation: "outbox mark-sent" };
  }
  if (isSwitchedOff(project.config, "reply"))
    return { ...wait, why: "autonomy.reply is off", operation: "outbox cancel" };
  const channel = openReplyChannel(project, await getSignal(project.store.db, item.signal_id));
  if (!channel) return { ...toRead, why: `the ${kind} is a draft to send by hand` };
  if (status === "waiting") return { ...toRead, why: `the ${kind} needs approval` };
  if (status === "failed" && (item.retry_at === null || item.retry_at > project.store.now())) {
    const retry = item.retry_at === null ? "is parked" : `is tried again at ${item.retry_at}`;
    return { ...wait, why: `the ${kind} was not sent, and ${retry}: ${item.error}`, operation: "outbox approve" };
  }
  return (await waitAtDoor(project, "reply")) ?? channel.wait;
}

async function deliver(context: Leased, outbox_id: string): Promise<string> {
  const { store } = context;
  const item = await getOutboxItem(store.db, outbox_id);
  const recipient = await getSignal(store.db, item.signal_id);
  const channel = openReplyChannel(context, recipient);
  if (item.status === "sending") return settleInterrupted(context, channel, item, recipient);

  // A tag can be deleted on the remote at any time, and one that is missing here may only not have been fetched.
  if (item.asserts.some(({ fact }) => fact === "released")) await fetchTarget(context);
  const untrue = await factCheck(context)(item);
  if (untrue) {
    await store.transaction((tx) => withdraw(tx, outbox_id, untrue, store.now()));
    return `withdrew the ${item.kind}: ${untrue}`;
  }
  if (!channel || (await findWait(context, item))) return `the ${item.kind} is still true`;
  return send(context, channel, item, recipient);
}

async function settleInterrupted(
  context: Leased,
  channel: ReplyChannel | undefined,
  item: OutboxItem,
  recipient: Signal,
): Promise<string> {
  const look = async (): Promise<Delivery | undefined> => channel?.find?.(item, recipient, context.signal);
  const found = await findInFlight(look, (delivery) => delivery?.outcome === "not_sent", context.signal);
  const unknown: Delivery = { outcome: "unknown", reason: "Hearsay stopped while it was being sent." };
  if (found?.outcome !== "not_sent") return record(context, item, recipient, found ?? unknown);
  await context.store.transaction((tx) => updateOutboxItem(tx, item.outbox_id, ["sending"], { status: "approved" }));
  return `the ${item.kind} had not gone out`;
}

async function send(context: Leased, channel: ReplyChannel, item: OutboxItem, recipient: Signal): Promise<string> {
  const { store, signal } = context;
  const sending = await store.transaction(async (tx) => {
    await requireOpenDoor(context, tx, "reply");
    return updateOutboxItem(tx, item.outbox_id, ["approved", "failed"], { status: "sending", tries: item.tries + 1 });
  });
  if (!sending) return `the ${item.kind} is no longer wanted`;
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
