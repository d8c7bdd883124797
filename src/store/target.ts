import type { Db } from "./schema.ts";
import { upsert } from "./writing.ts";

/** The branch that the settings come from. It is kept here because any file in the checkout could be a branch's. */
export async function rememberedTarget(db: Db): Promise<string | undefined> {
  return (await db.selectFrom("target").select("branch").executeTakeFirst())?.branch;
}

export function rememberTarget(tx: Db, branch: string): Promise<void> {
  return upsert(tx, "target", ["id"], { id: 1, branch });
}
