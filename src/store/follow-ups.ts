import type { Db, FollowUp } from "./schema.ts";
import { upsert } from "./writing.ts";

export async function linkToFix(tx: Db, link: FollowUp): Promise<void> {
  await upsert(tx, "follow_ups", ["signal_id"], link);
}

/** Removes the link of a message that said that the problem is still there, and has been edited to say otherwise. */
export async function unlinkAnswer(tx: Db, signal_id: string): Promise<void> {
  await tx.deleteFrom("follow_ups").where("signal_id", "=", signal_id).where("relation", "=", "still_broken").execute();
}
