import { ADDRESSED, type OutboxItem } from "../core/records/outbox.ts";
import type { Signal } from "../core/records/signal.ts";
import { chunks } from "./chunks.ts";
import { rowsWhere } from "./rows.ts";
import type { AnswerRow, Db } from "./schema.ts";
import { upsert } from "./writing.ts";

/** A reply or question that may have gone out, with the report that it was sent to. `home` is that report's problem now. */
export type SentPost = OutboxItem &
  Pick<Signal, "source" | "source_scope" | "source_id" | "thread" | "author" | "title"> & { home: string | null };

/** Oldest first. */
export function listSentPosts(db: Db): Promise<SentPost[]> {
  return db
    .selectFrom("outbox")
    .crossJoin("signals")
    .whereRef("signals.signal_id", "=", "outbox.signal_id")
    .where("outbox.status", "in", ["sent", "sending", "held"])
    .where("outbox.kind", "in", ADDRESSED)
    .selectAll("outbox")
    .select(["source", "source_scope", "source_id", "thread", "author", "title", "signals.cluster_id as home"])
    .orderBy("outbox.created_at")
    .orderBy("outbox_id")
    .execute();
}

/** Records an answer that a person has to read. One that was read stays so until it is edited. */
export async function saveAnswer(tx: Db, answer: Omit<AnswerRow, "read_by">): Promise<void> {
  const { signal_id, revision } = answer;
  if (await rowsWhere(tx, "answers", { signal_id, revision }).select("signal_id").executeTakeFirst()) return;
  await upsert(tx, "answers", ["signal_id"], { ...answer, read_by: null });
}

export async function dropAnswer(tx: Db, signal_id: string): Promise<void> {
  await tx.deleteFrom("answers").where("signal_id", "=", signal_id).execute();
}

export async function markAnswersRead(tx: Db, signal_ids: readonly string[], read_by: string): Promise<void> {
  for (const some of chunks(signal_ids))
    await tx.updateTable("answers").set({ read_by }).where("signal_id", "in", some).execute();
}
