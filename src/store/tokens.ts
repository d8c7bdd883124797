import { createHash, randomBytes } from "node:crypto";
import type { Db, TokenRow } from "./schema.ts";

export type { TokenRow };

/** A secret has 256 random bits, so a fast hash is as safe as a slow one. */
function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** Stores a new token and gives its secret, which cannot be had again. */
export async function issueToken(db: Db, token: Omit<TokenRow, "hash" | "revoked_at">): Promise<string> {
  const secret = `hearsay_${randomBytes(32).toString("hex")}`;
  await db
    .insertInto("tokens")
    .values({ ...token, hash: hashOf(secret), revoked_at: null })
    .execute();
  return secret;
}

export function findLiveToken(db: Db, secret: string, now: string): Promise<TokenRow | undefined> {
  return db
    .selectFrom("tokens")
    .selectAll()
    .where("hash", "=", hashOf(secret))
    .where("revoked_at", "is", null)
    .where("expires_at", ">", now)
    .executeTakeFirst();
}
