import { hasExited } from "../system/host.ts";
import { inMs, NOW } from "./leases.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, IdempotencyRow } from "./schema.ts";

/** How long a holder may be silent before it counts as dead. */
const HOLD_MS = 30_000;

export interface TakenKey extends IdempotencyRow {
  /** Its holder died before it stored an answer. */
  isAbandoned: boolean;
}

/** Takes the key, or returns the row of the request that took it first. */
export async function claimIdempotencyKey(
  tx: Db,
  row: Omit<IdempotencyRow, "held_until">,
  now: string,
): Promise<TakenKey | undefined> {
  await tx.deleteFrom("idempotency_keys").where("expires_at", "<=", now).execute();
  const first = await rowsWhere(tx, "idempotency_keys", { key_hash: row.key_hash })
    .selectAll()
    .select(NOW.as("now_ms"))
    .executeTakeFirst();
  if (first) {
    const { holder, held_until, now_ms } = first;
    return { ...first, isAbandoned: holder !== null && (Number(held_until) <= Number(now_ms) || hasExited(holder)) };
  }
  await tx
    .insertInto("idempotency_keys")
    .values({ ...row, held_until: inMs(HOLD_MS) })
    .execute();
  return undefined;
}

/** Shows that the holder is alive. Another machine or container has no other way to tell. */
export async function renewIdempotencyKey(db: Db, key_hash: string): Promise<void> {
  await db
    .updateTable("idempotency_keys")
    .set({ held_until: inMs(HOLD_MS) })
    .where("key_hash", "=", key_hash)
    .execute();
}

/** Stores no answer if a signal was erased while the request ran, since the answer may quote that signal. */
export async function saveIdempotentAnswer(tx: Db, key_hash: string, answer: string): Promise<void> {
  const row = tx.updateTable("idempotency_keys").where("key_hash", "=", key_hash);
  await row.set({ holder: null }).execute();
  await row.set({ answer }).where("answer", "is not", null).execute();
}

export async function releaseIdempotencyKey(db: Db, key_hash: string): Promise<void> {
  await db.deleteFrom("idempotency_keys").where("key_hash", "=", key_hash).execute();
}

/** Any answer may quote an erased signal, and none can be searched. The keys stay, so no write happens twice. */
export async function eraseIdempotentAnswers(tx: Db): Promise<void> {
  await tx.updateTable("idempotency_keys").set({ answer: null }).where("answer", "is not", null).execute();
}
