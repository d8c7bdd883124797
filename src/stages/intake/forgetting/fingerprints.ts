import { hash, randomBytes } from "node:crypto";
import type { Db, FingerprintRow } from "../../../store/schema.ts";
import { addForgettings } from "../../../store/signals/erase.ts";
import { newId } from "../../../system/ids.ts";

/** Whose a phrase in a forgotten text is. The numbers are stored, and a higher one is the stronger claim. */
export const Claim = {
  /** Other people wrote it independently. */
  others: 0,
  /** It is code, a log, a form or a quotation. */
  pasted: 1,
  /** It reads like the writer's own, but was not compared with what other people wrote. */
  unchecked: 2,
  own: 3,
} as const;
export type Claim = (typeof Claim)[keyof typeof Claim];

/** What is to be remembered, in the clear: phrases, and the keys that `factKey` makes. It is never stored as it is. */
export type Claims = Map<string, Claim>;
export type Lookup = (key: string) => Claim | undefined;

/** A fingerprint is 48 bits of a salted SHA-256, and one byte for its claim. */
const HASH_BYTES = 6;
const ENTRY_BYTES = HASH_BYTES + 1;

/** The key under which something other than a phrase is remembered. No phrase starts with a bracket. */
export function factKey(kind: "author" | "text" | "thread" | "name" | "writer", ...parts: string[]): string {
  return JSON.stringify([kind, ...parts]);
}

function fingerprint(salt: string, key: string): number {
  return Number.parseInt(hash("sha256", salt + key).slice(0, 2 * HASH_BYTES), 16);
}

export function lookupIn(rows: readonly FingerprintRow[]): Lookup {
  const bySalt = new Map<string, Map<number, Claim>>();
  for (const { salt, entries } of rows) {
    const claims = bySalt.get(salt) ?? new Map<number, Claim>();
    bySalt.set(salt, claims);
    const bytes = Buffer.from(entries);
    for (let at = 0; at + ENTRY_BYTES <= bytes.length; at += ENTRY_BYTES) {
      const [print, claim] = [bytes.readUIntBE(at, HASH_BYTES), bytes.readUInt8(at + HASH_BYTES) as Claim];
      if (claim > (claims.get(print) ?? -1)) claims.set(print, claim);
    }
  }
  const salted = [...bySalt];
  return (key) => {
    let strongest: Claim | undefined;
    for (const [salt, claims] of salted) {
      const claim = claims.get(fingerprint(salt, key));
      if (claim !== undefined && claim > (strongest ?? -1)) strongest = claim;
    }
    return strongest;
  };
}

/** Stores the claims' fingerprints in sorted order, which hides the message and the place that each came from. */
export async function remember(tx: Db, claims: Claims): Promise<void> {
  if (claims.size === 0) return;
  // Each further salt costs every import one more hash for each word.
  const earlier = await tx.selectFrom("fingerprints").select("salt").orderBy("salt").limit(1).executeTakeFirst();
  const salt = earlier?.salt ?? randomBytes(16).toString("hex");
  const prints = [...claims].map(([key, claim]) => ({ print: fingerprint(salt, key), claim }));
  const entries = Buffer.alloc(prints.length * ENTRY_BYTES);
  for (const [at, { print, claim }] of prints.sort((a, b) => a.print - b.print).entries()) {
    entries.writeUInt8(claim, entries.writeUIntBE(print, at * ENTRY_BYTES, HASH_BYTES));
  }
  await addForgettings(tx, { forgotten: [], fingerprints: [{ batch_id: newId("f"), salt, entries }] });
}
