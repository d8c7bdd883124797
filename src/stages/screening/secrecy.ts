import type { Signal } from "../../core/records/signal.ts";
import type { Db } from "../../store/schema.ts";

type Screened = Pick<Signal, "source" | "source_scope" | "source_id" | "thread" | "critical" | "visibility">;

/** A reply can give a security hole away as well as the report can, so the whole conversation becomes private. */
export async function closeSecurityThreads(tx: Db, screened: readonly Screened[]): Promise<void> {
  const seen = new Set<string>();
  for (const { source, source_scope, source_id, thread, critical, visibility } of screened) {
    const isOpenReply = thread !== source_id && visibility !== "private";
    const key = JSON.stringify([source, source_scope, thread]);
    if ((critical !== "security" && !isOpenReply) || seen.has(key)) continue;
    seen.add(key);
    const place = { source, source_scope, thread };
    const reports = tx
      .selectFrom("signals")
      .select("signal_id")
      .where((where) => where.and({ ...place, critical: "security" }));
    await tx
      .updateTable("signals")
      .set({ visibility: "private" })
      .where((where) => where.and([where.exists(reports), where.and(place)]))
      .execute();
  }
}
