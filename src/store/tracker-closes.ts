import type { Signal } from "../core/records/signal.ts";
import type { Db } from "./schema.ts";
import { updateRows, upsert } from "./writing.ts";

type UnreadClose = Pick<Signal, "signal_id" | "source" | "source_scope" | "source_id">;

/** Notes that an issue was closed, and that the forge has to be asked by whom and why. */
export async function addClose(tx: Db, signal_id: string): Promise<void> {
  await upsert(tx, "tracker_closes", ["signal_id"], { signal_id, stage: "unread" });
}

/** It decided nothing, but a label or a comment that says why may still follow. */
export async function markCloseRead(tx: Db, signal_id: string): Promise<void> {
  await updateRows(tx, "tracker_closes", { signal_id }, { stage: "read" });
}

export async function markCloseUnread(tx: Db, signal_id: string): Promise<void> {
  await updateRows(tx, "tracker_closes", { signal_id }, { stage: "unread" });
}

export async function dropClose(tx: Db, signal_id: string): Promise<void> {
  await tx.deleteFrom("tracker_closes").where("signal_id", "=", signal_id).execute();
}

/** All of them, or one problem's, in the order in which their issues last changed. */
export async function listUnreadCloses(db: Db, cluster_id?: string): Promise<UnreadClose[]> {
  const closes = await db
    .selectFrom("tracker_closes")
    // SQLite keeps the order of a cross join, and so starts from the few closes.
    .crossJoin("signals")
    .whereRef("signals.signal_id", "=", "tracker_closes.signal_id")
    .where("stage", "=", "unread")
    .$if(cluster_id !== undefined, (query) => query.where("cluster_id", "=", cluster_id ?? ""))
    .select(["signals.signal_id", "source", "source_scope", "source_id", "source_updated_at"])
    .orderBy("signals.signal_id")
    .execute();
  return closes.sort((a, b) => (a.source_updated_at ?? "").localeCompare(b.source_updated_at ?? ""));
}
