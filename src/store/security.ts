import type { Signal, Visibility } from "../core/records/signal.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { threadMatch } from "./signals/read.ts";

// A security report is private whatever its source says. So are its thread and its whole problem, because a public
// reply or duplicate can give the hole away as well as the report can. This file holds every form of that rule.

/** The visibility that really applies within a signal or a problem that has this `critical` flag. */
export function restrictVisibility(visibility: Visibility, { critical }: Pick<Signal, "critical">): Visibility {
  return critical === "security" ? "private" : visibility;
}

/** An SQL condition on a row of `signals` or `clusters` that goes by `alias`. It is never null. */
export function isSecuritySql(alias: string): string {
  return `(coalesce(${alias}.critical, '') = 'security')`;
}

type Screened = Pick<Signal, "source" | "source_scope" | "source_id" | "thread" | "critical" | "visibility">;

/** Makes private each of these signals' threads that holds a security report. */
export async function hideSecurityThreads(tx: Db, screened: readonly Screened[]): Promise<void> {
  const seen = new Set<string>();
  for (const { source, source_scope, source_id, thread, critical, visibility } of screened) {
    const isOpenReply = thread !== source_id && visibility !== "private";
    const place = threadMatch({ source, source_scope, thread });
    const key = JSON.stringify(place);
    if ((critical !== "security" && !isOpenReply) || seen.has(key)) continue;
    seen.add(key);
    const reports = rowsWhere(tx, "signals", { ...place, critical: "security" }).select("signal_id");
    await tx
      .updateTable("signals")
      .set({ visibility: "private" })
      .where((where) => where.and([where.exists(reports), where.and(place)]))
      .execute();
  }
}
