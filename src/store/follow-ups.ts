import type { Db, FollowUp } from "./schema.ts";
import { upsert } from "./writing.ts";

export async function linkToFix(tx: Db, link: FollowUp): Promise<void> {
  await upsert(tx, "follow_ups", ["signal_id"], link);
}

/** For a message that was edited, and no longer says that the problem is still there. */
export async function unlinkAnswer(tx: Db, signal_id: string): Promise<void> {
  await tx.deleteFrom("follow_ups").where("signal_id", "=", signal_id).where("relation", "=", "still_broken").execute();
}
