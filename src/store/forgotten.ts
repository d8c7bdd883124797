import type { Db } from "./schema.ts";
import { insertIfNew } from "./writing.ts";

/** Keeps out of the store whatever has this fingerprint, and says whether the fingerprint is new. */
export function addForgotten(tx: Db, fingerprint: string): Promise<boolean> {
  return insertIfNew(tx, "forgotten", { fingerprint });
}
