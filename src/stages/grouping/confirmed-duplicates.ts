import type { Signal } from "../../core/records/signal.ts";
import type { IssueKey } from "../../core/records/tracked-issue.ts";
import { threadKey } from "../../domain/reports/threads.ts";
import { clusterFamily } from "../../store/clusters.ts";
import { regroupingsOf } from "../../store/regroupings.ts";
import type { Db } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { getTrackedIssue } from "../../store/tracker-issues.ts";
import { listBroughtBy } from "./undo.ts";

export function issueKeyOf({
  source,
  source_scope,
  source_id,
}: Pick<Signal, "source" | "source_scope" | "source_id">): IssueKey {
  return { source, source_scope, number: Number(source_id) };
}

/** The reason of the merge. It is how the merge is found again, so it must not be reworded. */
export function duplicateReason({ source_scope, number }: IssueKey, original: number): string {
  return `${source_scope}#${number} is a duplicate of #${original}.`;
}

/**
 * The signals to split off when an issue is no duplicate after all: what its merge brought in, or, where grouping had
 * joined the two by itself, its thread. None if it is apart from its original already.
 */
export async function listToSeparate(db: Db, report: Signal): Promise<string[]> {
  const issue = issueKeyOf(report);
  const { duplicate_of } = await getTrackedIssue(db, issue);
  if (duplicate_of === null || !report.cluster_id) return [];
  const members = await signalsOf(db, report.cluster_id);
  const isIn = (thread: string) => (post: Signal) => threadKey(post) === threadKey({ ...report, thread });
  if (!members.some(isIn(String(duplicate_of)))) return [];
  const regroupings = await regroupingsOf(db, await clusterFamily(db, report.cluster_id));
  const merge = regroupings.findLast(({ reason }) => reason === duplicateReason(issue, duplicate_of));
  const leaving = merge ? listBroughtBy(merge, members) : members.filter(isIn(report.thread));
  return leaving.length < members.length ? leaving.map(({ signal_id }) => signal_id) : [];
}
