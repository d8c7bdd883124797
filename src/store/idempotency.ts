import type { Db, IdempotencyRow } from "./schema.ts";
import { insertIfNew } from "./writing.ts";

/** Takes the key, or returns the row of the request that took it first. */
export async function claimIdempotencyKey(
  tx: Db,
  row: IdempotencyRow,
  now: string,
): Promise<IdempotencyRow | undefined> {
  await tx.deleteFrom("idempotency_keys").where("expires_at", "<=", now).execute();
  if (await insertIfNew(tx, "idempotency_keys", row)) return undefined;
  return tx.selectFrom("idempotency_keys").selectAll().where("key_hash", "=", row.key_hash).executeTakeFirstOrThrow();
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
