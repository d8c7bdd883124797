import { markerOf } from "../../adapters/sources/marker.ts";
import { issueOf, ownLabels } from "../../core/records/tracked-issue.ts";
import { groupByScope } from "../../domain/reports/threads.ts";
import { getCluster } from "../../store/clusters.ts";
import { listOutbox } from "../../store/outbox.ts";
import type { Db, SignalRow } from "../../store/schema.ts";
import { listTrackedIssues, updateTrackedIssue } from "../../store/tracker-issues.ts";
import type { PreparedItem } from "./prepare.ts";

/**
 * Takes what Hearsay did to an issue out of what its source says. Its labels are left out, so that nothing reads them
 * as a person's, and an issue that it opened is no report, whichever account it used.
 */
export async function withoutOwnWrites(tx: Db, items: readonly PreparedItem[]): Promise<PreparedItem[]> {
  const cleaned = new Map<PreparedItem, PreparedItem>();
  for (const issues of groupByScope(items.filter((item) => issueOf(item) !== undefined))) {
    const byNumber = new Map(issues.map((item) => [Number(item.source_id), item]));
    for (const record of await listTrackedIssues(tx, issues[0], [...byNumber.keys()])) {
      const item = byNumber.get(record.number) as PreparedItem;
      const own = ownLabels(record).map((name) => name.toLowerCase());
      const labels = item.labels?.filter((name) => !own.includes(name.toLowerCase()));
      cleaned.set(item, { ...item, ...(labels && { labels }), ...(record.opened_for && { author_role: "bot" }) });
    }
  }
  return items.map((item) => cleaned.get(item) ?? item);
}

/** Puts an issue that Hearsay opened into the problem that it is for. Any other signal gives nothing. */
export async function placeOwnIssue(tx: Db, row: SignalRow): Promise<SignalRow | undefined> {
  const [issue, idempotency_key] = [issueOf(row), row.author_role === "bot" && markerOf(row.verbatim_excerpt)];
  if (!issue || !idempotency_key) return undefined;
  const [item] = await listOutbox(tx, { idempotency_key });
  if (item?.kind !== "issue") return undefined;
  await updateTrackedIssue(tx, issue, { opened_for: item.outbox_id });
  const { cluster_id } = await getCluster(tx, item.cluster_id);
  return { ...row, cluster_id, cluster_reason: "Hearsay opened this issue for the problem.", pinned: true };
}
