import { refused } from "../../core/errors.ts";
import { MARKED_BY_HAND, type OutboxItem, type OutboxStatus, UNSENT } from "../../core/records/outbox.ts";
import type { Actor } from "../../core/roles.ts";
import { listOf } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { requireAsSeen, type Seen } from "../../domain/state-tag.ts";
import { getOutboxItem, listOutbox, updateOutboxItem } from "../../store/outbox.ts";
import type { Db } from "../../store/schema.ts";
import { queueThreadForGrouping } from "../../store/signals/grouping.ts";
import { getSignal } from "../../store/signals/read.ts";
import { digest } from "../../system/ids.ts";

export type OutboxAction = "approve" | "mark-sent" | "cancel";

/** What a person was looking at: the items' state tags, or one item's text and status. */
interface SeenReply {
  seen?: Seen;
  shown?: string;
  shown_status?: OutboxStatus;
}

const OPEN: readonly OutboxStatus[] = [...UNSENT, "held"];

export function replyVersion({ status, body }: Pick<OutboxItem, "status" | "body">): string {
  return `${status}.${digest(body)}`;
}

async function requireReplyAsSeen(tx: Db, found: OutboxItem, { seen, shown, shown_status }: SeenReply): Promise<void> {
  if (!seen?.length && shown === undefined && shown_status === undefined) return;
  // Writing takes the row's lock, so the item stays as it is until the transaction ends.
  const { outbox_id } = found;
  const item = (await updateOutboxItem(tx, outbox_id, OPEN, { outbox_id })) ?? found;
  function describeChange(saw: { version: string }): string {
    const [status, text] = saw.version.split(".");
    return text === digest(item.body)
      ? `This ${item.kind} was ${status} when you read it, and is now ${item.status}.`
      : `The text of this ${item.kind} has changed since you read it.`;
  }
  const shownVersion = replyVersion({ status: shown_status ?? item.status, body: shown ?? item.body });
  await requireAsSeen(
    { kind: "reply", id: outbox_id, version: replyVersion(item), describeChange },
    seen,
    shownVersion,
  );
}

function changesFor(action: OutboxAction, actor: Actor, now: string): Partial<OutboxItem> {
  switch (action) {
    case "approve":
      return { status: "approved", approved_by: actor.id };
    case "mark-sent":
      return { status: "sent", sent_at: now, receipt: `${MARKED_BY_HAND} ${actor.id}`, error: null };
    case "cancel":
      return { status: "cancelled", error: `cancelled by ${actor.id}` };
  }
}

/** A person's action on the items named, or on `all`. That leaves out held items, which may have gone out already. */
export function actOnOutbox(
  { store }: Project,
  actor: Actor,
  action: OutboxAction,
  ids: string[] | "all",
  seen: SeenReply = {},
  /** What `all` means, for someone who is not shown every item. */
  among?: readonly OutboxItem[],
): Promise<OutboxItem[]> {
  const cleared = among && new Set(among.map(({ outbox_id }) => outbox_id));
  return store.transaction(async (tx) => {
    const statuses = OPEN.filter((status) => status !== "held" && (status !== "approved" || action !== "approve"));
    const items =
      ids === "all"
        ? (await listOutbox(tx, { statuses })).filter(({ outbox_id }) => cleared?.has(outbox_id) ?? true)
        : await Promise.all([...new Set(ids)].map((id) => getOutboxItem(tx, id)));
    const changed: OutboxItem[] = [];
    for (const found of items) {
      const { outbox_id, status } = found;
      await requireReplyAsSeen(tx, found, seen);
      const item = await updateOutboxItem(tx, outbox_id, OPEN, {
        ...(status === "held" && { error: null }),
        ...changesFor(action, actor, store.now()),
        retry_at: null,
      });
      if (!item) {
        throw refused(
          "illegal_move",
          `${outbox_id} is ${status}; only an item that is ${listOf(OPEN, "or")} can be changed.`,
          "Nothing was changed.",
        );
      }
      // An answer may have come in before anyone said that the post was out.
      if (action === "mark-sent")
        await queueThreadForGrouping(tx, await getSignal(tx, item.signal_id), item.created_at);
      changed.push(item);
    }
    return changed;
  });
}

/** Replaces a draft's text. An approval was for the old text, so the draft waits again. */
export async function editDraft(
  { store }: Project,
  id: string,
  body: string,
  seen: SeenReply = {},
): Promise<OutboxItem> {
  const found = await getOutboxItem(store.db, id);
  const { outbox_id, status } = found;
  const changes: Partial<OutboxItem> = { body, status: "waiting", approved_by: null, retry_at: null };
  const item = await store.transaction(async (tx) => {
    await requireReplyAsSeen(tx, found, seen);
    return updateOutboxItem(tx, outbox_id, UNSENT, changes);
  });
  if (item) return item;
  throw refused(
    "illegal_move",
    `${outbox_id} is ${status}, so its text cannot change.`,
    "Only what is certainly unsent can be edited.",
  );
}
