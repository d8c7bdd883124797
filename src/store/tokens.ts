import { createHash, randomBytes } from "node:crypto";
import { rowsWhere } from "./rows.ts";
import type { Db, TokenRow } from "./schema.ts";
import { insertRows } from "./writing.ts";

/** A secret has 256 random bits, so a fast hash is as safe as a slow one. */
function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** Stores a new token and gives its secret, which cannot be had again. */
export async function issueToken(db: Db, token: Omit<TokenRow, "hash" | "revoked_at">): Promise<string> {
  const secret = `hearsay_${randomBytes(32).toString("hex")}`;
  await insertRows(db, "tokens", { ...token, hash: hashOf(secret), revoked_at: null });
  return secret;
}

export function findLiveToken(db: Db, secret: string, now: string): Promise<TokenRow | undefined> {
  return rowsWhere(db, "tokens", { hash: hashOf(secret), revoked_at: null })
    .selectAll()
    .where("expires_at", ">", now)
    .executeTakeFirst();
}

/** Returns the token, if one of that name was not revoked yet. */
export function revokeToken(db: Db, name: string, revoked_at: string): Promise<TokenRow | undefined> {
  const live = db.updateTable("tokens").where("name", "=", name).where("revoked_at", "is", null);
  return live.set({ revoked_at }).returningAll().executeTakeFirst();
}

/** Revokes again a token that a restored backup has brought back. */
export async function repeatRevocation(
  tx: Db,
  { hash, revoked_at }: Pick<TokenRow, "hash" | "revoked_at">,
): Promise<void> {
  await tx.updateTable("tokens").set({ revoked_at }).where("hash", "=", hash).execute();
}

/** Deletes a sign-in code, and says whether it was still there. Of several callers with one code, one gets true. */
export async function redeemCode(tx: Db, hash: string): Promise<boolean> {
  const { numDeletedRows } = await tx.deleteFrom("tokens").where("hash", "=", hash).executeTakeFirstOrThrow();
  return numDeletedRows > 0n;
}

export async function deleteExpiredSignIns(tx: Db, now: string): Promise<void> {
  await tx.deleteFrom("tokens").where("kind", "<>", "named").where("expires_at", "<=", now).execute();
}
