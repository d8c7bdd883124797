import { type IssueKey, isOwnClosing, type TrackedIssue } from "../core/records/tracked-issue.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { insertIfNew, updateRows } from "./writing.ts";

const UNTOUCHED: Omit<TrackedIssue, keyof IssueKey> = {
  opened_for: null,
  duplicate_of: null,
  shown: null,
  updates: 0,
  updated_at: null,
  labels: {},
  closure: null,
  obstacle: null,
};

/** An issue that Hearsay has done nothing to has an empty record. */
export async function getTrackedIssue(db: Db, { source, source_scope, number }: IssueKey): Promise<TrackedIssue> {
  const key = { source, source_scope, number };
  return (await rowsWhere(db, "tracker_issues", key).selectAll().executeTakeFirst()) ?? { ...key, ...UNTOUCHED };
}

export async function updateTrackedIssue(
  tx: Db,
  { source, source_scope, number }: IssueKey,
  changes: Partial<typeof UNTOUCHED>,
): Promise<void> {
  const key = { source, source_scope, number };
  if (!(await insertIfNew(tx, "tracker_issues", { ...key, ...UNTOUCHED, ...changes })))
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
  await updateTrackedIssue(tx, issue, { duplicate_of: original });
  await updateRows(
    tx,
    "tracker_issues",
    { source: issue.source, source_scope: issue.source_scope, number: original },
    { duplicate_of: null },
  );
}
