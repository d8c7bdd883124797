import { ADDRESSED, type OutboxIntent, type OutboxItem, type OutboxStatus, UNSENT } from "../core/records/outbox.ts";
import { newId } from "../system/ids.ts";
import { resolveId } from "./resolve-id.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { type Thread, threadMatch } from "./signals/read.ts";

/** Stores each intent once, however often it is given. Only a withdrawn item gives way to a new draft. */
export async function enqueue(tx: Db, cluster_id: string, intents: readonly OutboxIntent[], at: string): Promise<void> {
  for (const intent of intents) {
    const draft = { ...intent, cluster_id, status: intent.approved_by ? "approved" : "waiting" } as const;
    await tx
      .insertInto("outbox")
      .values({ ...draft, outbox_id: newId("o"), tries: 0, created_at: at })
      .onConflict((conflict) =>
        // It keeps its tries, so that an earlier one is still looked for before it is sent.
        conflict
          .column("idempotency_key")
          .doUpdateSet({ ...draft, error: null, withdrawn_at: null })
          .where("outbox.withdrawn_at", "is not", null),
      )
      .execute();
  }
}

/** Cancels an unsent item that is no longer true. */
export async function withdraw(tx: Db, outbox_id: string, why: string, at: string): Promise<void> {
  const changes = { status: "cancelled", retry_at: null, error: `Withdrawn: ${why}.`, withdrawn_at: at } as const;
  await updateOutboxItem(tx, outbox_id, UNSENT, changes);
}

export async function cancelUnsent(tx: Db, cluster_id: string): Promise<void> {
  await tx
    .updateTable("outbox")
    .set({ status: "cancelled", retry_at: null })
    .where("cluster_id", "=", cluster_id)
    .where("status", "in", UNSENT)
    .where("kind", "in", ADDRESSED)
    .execute();
}

export interface OutboxFilter {
  statuses?: readonly OutboxStatus[];
  kinds?: ReadonlyArray<OutboxItem["kind"]>;
  cluster_id?: string;
  signal_id?: string;
  task_id?: string;
  outbox_id?: string;
  idempotency_key?: string;
}

export function listOutbox(db: Db, { statuses, kinds, ...match }: OutboxFilter = {}): Promise<OutboxItem[]> {
  let query = rowsWhere(db, "outbox", match).selectAll().orderBy("created_at").orderBy("idempotency_key");
  if (statuses) query = query.where("status", "in", statuses);
  return (kinds ? query.where("kind", "in", kinds) : query).execute();
}

/** The replies in a thread that are not withdrawn, whichever of its posts they answer and whatever problem that is in. */
export function listRepliesInThread(db: Db, thread: Thread): Promise<OutboxItem[]> {
  return rowsWhere(db, "outbox", { kind: "reply" })
    .selectAll()
    .where("signal_id", "in", rowsWhere(db, "signals", threadMatch(thread)).select("signal_id"))
    .where("withdrawn_at", "is", null)
    .execute();
}

export async function getOutboxItem(db: Db, id: string): Promise<OutboxItem> {
  const outbox_id = await resolveId(db, "outbox", id);
  return db.selectFrom("outbox").selectAll().where("outbox_id", "=", outbox_id).executeTakeFirstOrThrow();
}

/** Changes the item only if its status is still one of `from`, and returns it if so. */
export function updateOutboxItem(
  db: Db,
  outbox_id: string,
  from: readonly OutboxStatus[],
  changes: Partial<OutboxItem>,
): Promise<OutboxItem | undefined> {
  return db
    .updateTable("outbox")
    .set(changes)
    .where("outbox_id", "=", outbox_id)
    .where("status", "in", from)
    .returningAll()
    .executeTakeFirst();
}

/** Blanks the matching messages, and cancels those that have not gone out. */
export async function eraseMessages(tx: Db, match: { signal_id: string } | { idempotency_key: string }): Promise<void> {
  const messages = tx.updateTable("outbox").where((where) => where.and(match));
  await messages
    .set({ status: "cancelled", retry_at: null })
    .where("status", "in", ["waiting", "approved", "failed", "held"])
    .execute();
  await messages.set({ body: "" }).execute();
}
