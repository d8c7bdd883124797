import { ERASED, type Signal } from "../core/records/signal.ts";
import { type IssueKey, isOwnClosing, type TrackedIssue, untouched } from "../core/records/tracked-issue.ts";
import { chunks } from "./chunks.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import type { Scope } from "./signals/read.ts";
import { queueIssue } from "./tracker-queue.ts";
import { insertIfNew, updateRows } from "./writing.ts";

/** An issue that Hearsay has done nothing to has an empty record. */
export async function getTrackedIssue(db: Db, { source, source_scope, number }: IssueKey): Promise<TrackedIssue> {
  const key = { source, source_scope, number };
  return (await rowsWhere(db, "tracker_issues", key).selectAll().executeTakeFirst()) ?? untouched(key);
}

export async function updateTrackedIssue(
  tx: Db,
  { source, source_scope, number }: IssueKey,
  changes: Partial<Omit<TrackedIssue, keyof IssueKey>>,
): Promise<void> {
  const key = { source, source_scope, number };
  if (!(await insertIfNew(tx, "tracker_issues", { ...untouched(key), ...changes })))
    await updateRows(tx, "tracker_issues", key, changes);
}

/** Whether the issue's closing is Hearsay's own, and so nobody's decision. It is true from before the request is sent. */
export async function wasClosedByHearsay(db: Db, issue: IssueKey): Promise<boolean> {
  return isOwnClosing(await getTrackedIssue(db, issue));
}

/**
 * Records that a person called the issue a duplicate of `original`, in the same repository. A merge cannot say that of
 * two issues that grouping had already joined, nor which is the original when the duplicate has the open task.
 */
export async function confirmDuplicate(tx: Db, issue: IssueKey, original: number): Promise<void> {
  // It overrules whoever reopened the issue before.
  const isKeptOpen = (await getTrackedIssue(tx, issue)).closure === "kept_open";
  await updateTrackedIssue(tx, issue, { duplicate_of: original, ...(isKeptOpen && { closure: null }) });
  for (const number of [issue.number, original]) await queueIssue(tx, { ...issue, number });
  await updateRows(
    tx,
    "tracker_issues",
    { source: issue.source, source_scope: issue.source_scope, number: original },
    { duplicate_of: null },
  );
}

export async function listTrackedIssues(db: Db, scope: Scope, numbers: number[]): Promise<TrackedIssue[]> {
  const found: TrackedIssue[] = [];
  const { source, source_scope } = scope;
  for (const some of chunks(numbers)) {
    const rows = rowsWhere(db, "tracker_issues", { source, source_scope }).where("number", "in", some);
    found.push(...(await rows.selectAll().execute()));
  }
  return found;
}

/**
 * Stores that Hearsay has closed or reopened the issue, as if that had been collected and grouped. Otherwise the next
 * collection would take it for news, and would miss a person who undoes it before then.
 */
export async function noteOwnStateChange(
  tx: Db,
  signal_id: string,
  source_state: Signal["source_state"],
): Promise<void> {
  await tx
    .updateTable("signals")
    .set({ source_state, content_hash: "" })
    .where("signal_id", "=", signal_id)
    .where("content_hash", "<>", ERASED)
    .execute();
  await updateRows(tx, "index_documents", { signal_id }, { source_state });
}
