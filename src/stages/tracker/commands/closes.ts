import { labelKey } from "../../../core/config/labels.ts";
import type { Tracker, TrackerIssue } from "../../../core/ports/tracker.ts";
import { isReport, type Signal } from "../../../core/records/signal.ts";
import { type IssueKey, ownLabels } from "../../../core/records/tracked-issue.ts";
import { findOriginal } from "../../../domain/reports/duplicate-of.ts";
import { opensThread } from "../../../domain/reports/threads.ts";
import { regroupingsOf } from "../../../store/regroupings.ts";
import type { Db } from "../../../store/schema.ts";
import { selectSignals, signalsOf } from "../../../store/signals/read.ts";
import { getTrackedIssue } from "../../../store/tracker-issues.ts";
import { parseIssueNumber } from "./parse.ts";

/** Each is matched against a label's last words, so that Gitea's "Reviewed/Won't Fix" counts too. */
const DUPLICATE_LABEL = /(?<!possible|potential|maybe|not|nota)duplicate$/;
const NOT_PLANNED_LABEL = /(?:won['’]?t(?:fix|do)|notplanned|invalid|declined|rejected|outofscope)$/;

export type CloseMeaning = { as: "duplicate"; original: number } | { as: "not_planned" };

/** What closing the issue says, if anything: by its reason on GitHub, and by its labels and comments on either forge. */
export async function readCloseMeaning(
  db: Db,
  tracker: Tracker,
  report: Signal,
  { number, url, labels, closed }: TrackerIssue,
): Promise<CloseMeaning | undefined> {
  const key: IssueKey = { source: tracker.source, source_scope: tracker.scope, number };
  const tracked = await getTrackedIssue(db, key);
  const given = labels.filter((label) => !ownLabels(tracked).includes(label)).map(labelKey);
  const named =
    (closed?.as === "duplicate" && (await tracker.readOriginalUrl(number))) ||
    (await findNamedInComments(db, report, closed?.by));
  const original = named ? parseIssueNumber(named, tracker.scope, url) : undefined;
  if (original !== undefined && original !== number) return { as: "duplicate", original };

  const isDuplicate = named || tracked.duplicate_of !== null || closed?.as === "duplicate";
  if (isDuplicate || given.some((label) => DUPLICATE_LABEL.test(label))) return undefined;
  const isNotPlanned = closed?.as === "not_planned" || given.some((label) => NOT_PLANNED_LABEL.test(label));
  return isNotPlanned && !(await followsOpenIssue(db, report)) ? { as: "not_planned" } : undefined;
}

/** The latest "Duplicate of #12" by staff or by whoever closed the issue, unless it has been taken back since. */
async function findNamedInComments(db: Db, report: Signal, closer: string | undefined): Promise<string | undefined> {
  const { source, source_scope, thread, signal_id, cluster_id } = report;
  const regroupings = cluster_id ? await regroupingsOf(db, [cluster_id]) : [];
  const split = regroupings.findLast(({ action, evidence }) => action === "split" && evidence.includes(signal_id));
  const posts = await selectSignals(db)
    .where((where) => where.and({ source, source_scope, thread }))
    .execute();
  return posts
    .filter((post) => !opensThread(post) && post.observed_at > (split?.at ?? ""))
    .filter(({ author, author_role }) => author_role === "staff" || author === closer)
    .map(({ verbatim_excerpt }) => findOriginal(verbatim_excerpt))
    .findLast(Boolean);
}

/** People also close a repeat as not planned. That rejects nothing while the issue that it repeats stays open. */
async function followsOpenIssue(db: Db, report: Signal): Promise<boolean> {
  const members = report.cluster_id ? await signalsOf(db, report.cluster_id) : [];
  return members.some(
    (other) =>
      opensThread(other) &&
      isReport(other) &&
      other.source_state === "open" &&
      other.source === report.source &&
      other.source_scope === report.source_scope &&
      Number(other.source_id) < Number(report.source_id),
  );
}
