import { z } from "zod";
import { isMessage, isSettled, type OutboxItem, OutboxStatus, UNSENT } from "../../core/records/outbox.ts";
import type { Signal } from "../../core/records/signal.ts";
import { factCheck } from "../../domain/outward/facts.ts";
import { openReplyChannel } from "../../domain/outward/replies.ts";
import type { Project } from "../../domain/project.ts";
import { stateTag } from "../../domain/state-tag.ts";
import { actOnOutbox, editDraft, type OutboxAction, replyVersion } from "../../stages/replies/settle.ts";
import { getOutboxItem, listOutbox } from "../../store/outbox.ts";
import { getSignal } from "../../store/signals/read.ts";
import { storeSeenBy } from "../clearance.ts";
import { Count, Flag, type Operation, projectOperation, readOperation, StateTag, Text, Texts } from "../operation.ts";

export interface OutboxView extends OutboxItem {
  to: Pick<Signal, "author" | "source" | "source_scope" | "source_id" | "source_url" | "title" | "visibility">;
  /** Hearsay has no way to post there, so a person sends it. */
  by_hand: boolean;
  /** Why an unsent item is no longer true. The next run withdraws it. */
  untrue: string | null;
  state_tag: string;
}

export async function viewOutboxItem(
  project: Project,
  item: OutboxItem,
  check = factCheck(project),
): Promise<OutboxView> {
  const recipient = await getSignal(project.store.db, item.signal_id);
  const { author, source, source_scope, source_id, source_url, title, visibility } = recipient;
  return {
    ...item,
    to: { author, source, source_scope, source_id, source_url, title, visibility },
    by_hand: isMessage(item) && !openReplyChannel(project, recipient),
    untrue: (UNSENT.includes(item.status) && (await check(item))) || null,
    state_tag: stateTag(item.outbox_id, replyVersion(item)),
  };
}

function viewItems(project: Project, items: readonly OutboxItem[]): Promise<OutboxView[]> {
  const check = factCheck(project);
  return Promise.all(items.map((item) => viewOutboxItem(project, item, check)));
}

const shown = { shown: z.string().optional(), shown_status: OutboxStatus.optional() };

const UNSETTLED = OutboxStatus.options.filter((status) => !isSettled({ status }));

const Selection = z
  .strictObject({ outbox_ids: Texts, all: Flag, ...shown, seen: z.array(StateTag).max(200).default([]) })
  .refine(({ outbox_ids, all }) => outbox_ids.length > 0 !== all, "name the items, or pass `all`");

function actionOperation(action: OutboxAction): Operation<typeof Selection, OutboxView[]> {
  return projectOperation({
    permission: "reply",
    // With `all`, it acts only on the items that the caller may see.
    remote: { clearance: "public", subjects: { outbox_ids: "outbox_item" } },
    input: Selection,
    async run({ outbox_ids, all, ...seen }, project, actor) {
      const cleared = await storeSeenBy(project.store, actor);
      const among = all && cleared !== project.store ? await listOutbox(cleared.db) : undefined;
      return viewItems(project, await actOnOutbox(project, actor, action, all ? "all" : outbox_ids, seen, among));
    },
  });
}

export const outboxOperations = {
  "outbox list": readOperation({
    paging: { by: "limit" },
    input: z.strictObject({ status: OutboxStatus.optional(), open: Flag, limit: Count.optional() }),
    run: async ({ status, open, limit }, project) =>
      viewItems(
        project,
        (await listOutbox(project.store.db, { statuses: status ? [status] : open ? UNSETTLED : undefined })).slice(
          0,
          limit,
        ),
      ),
  }),
  "outbox show": readOperation({
    input: z.strictObject({ outbox_id: Text }),
    run: async ({ outbox_id }, project) => viewOutboxItem(project, await getOutboxItem(project.store.db, outbox_id)),
  }),
  "outbox edit": projectOperation({
    permission: "reply",
    remote: { subjects: { outbox_id: "outbox_item" } },
    input: z.strictObject({ outbox_id: Text, body: Text, ...shown, seen: StateTag.optional() }),
    run: async ({ outbox_id, body, ...seen }, project) =>
      viewOutboxItem(project, await editDraft(project, outbox_id, body, seen)),
  }),
  "outbox approve": actionOperation("approve"),
  "outbox mark-sent": actionOperation("mark-sent"),
  "outbox cancel": actionOperation("cancel"),
};
