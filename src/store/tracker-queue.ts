import { type InsertQueryBuilder, type InsertResult, type SelectQueryBuilder, sql } from "kysely";
import type { IssueKey } from "../core/records/tracked-issue.ts";
import { chunks } from "./chunks.ts";
import { prepared } from "./prepared.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";
import type { Scope } from "./signals/read.ts";

// What an issue should show follows from the records. The queue only says which issues are worth a look, so that a
// survey does not read every problem.

export type Queued = Tables["tracker_queue"];

/** The values of `asked`: whether a person asked for the update, or even approved it beforehand. The highest is kept. */
export const ASKED = { no: 0, yes: 1, approved: 2 } as const;

const IS_ISSUE = sql<boolean>`signals.thread = signals.source_id and signals.historical = 0`;

function enqueue(
  db: Db,
  issues: SelectQueryBuilder<Tables, "signals", object>,
  asked: (typeof ASKED)[keyof typeof ASKED] = ASKED.no,
): InsertQueryBuilder<Tables, "tracker_queue", InsertResult> {
  return db
    .insertInto("tracker_queue")
    .columns(["signal_id", "changes", "asked"])
    .expression(issues.select(["signal_id", sql.lit(1).as("changes"), sql.lit(asked).as("asked")]))
    .onConflict((conflict) =>
      conflict.column("signal_id").doUpdateSet({
        changes: sql`tracker_queue.changes + 1`,
        asked: sql`case when excluded.asked > tracker_queue.asked then excluded.asked else tracker_queue.asked end`,
      }),
    );
}

function onTrackers(db: Db): SelectQueryBuilder<Tables, "signals", object> {
  return db
    .selectFrom("signals")
    .where(IS_ISSUE)
    .where(
      sql<boolean>`exists (select 1 from tracker_switches) and exists (select 1 from tracker_switches switched
      where switched.source = signals.source and switched.source_scope = signals.source_scope)`,
    );
}

/** Call whenever a problem moves, or its signals change. It does nothing while the tracker is off. */
export const queueIssuesOf = prepared((db, { cluster_id }: { cluster_id: string }) =>
  enqueue(db, onTrackers(db).where("cluster_id", "=", cluster_id)),
);

/** Queues the issues of the problems that these stored pull requests name. */
export async function queueIssuesNamedBy(tx: Db, scope: Scope, numbers: number[]): Promise<void> {
  const named = rowsWhere(tx, "source_pulls", scope).where("number", "in", numbers);
  const issues = rowsWhere(tx, "signals", scope).where("source_id", "in", named.select("issue"));
  const ids = issues.select("signal_id");
  const siblings = tx.selectFrom("signals").where("cluster_id", "in", issues.select("cluster_id")).select("signal_id");
  // An issue that came with the pull request has no problem yet.
  for (const some of [ids, siblings]) await enqueue(tx, onTrackers(tx).where("signal_id", "in", some)).execute();
}

/** For a person's word on one issue, which counts as asking for its update. */
export async function queueIssue(tx: Db, { source, source_scope, number }: IssueKey): Promise<void> {
  await enqueue(tx, rowsWhere(tx, "signals", { source, source_scope, source_id: String(number) }), ASKED.yes).execute();
}

/** A command is answered by its issue's status comment, so that update needs no approval of its own. */
export async function approveUpdate(tx: Db, { source, source_scope, number }: IssueKey): Promise<void> {
  await enqueue(
    tx,
    rowsWhere(tx, "signals", { source, source_scope, source_id: String(number) }),
    ASKED.approved,
  ).execute();
}

/** Call when someone acts on a problem with the switch on. Until a run has seen the switch, that would pass for history. */
export async function queueBeforeFirstRun(tx: Db, cluster_id: string): Promise<void> {
  const isFirst = sql<boolean>`not exists (select 1 from tracker_switches)`;
  await enqueue(tx, rowsWhere(tx, "signals", { cluster_id }).where(isFirst), ASKED.yes).execute();
}

/** The problems of the queued signals that someone asked for. */
export function askedProblems(db: Db): SelectQueryBuilder<Tables, "signals", { cluster_id: string | null }> {
  const asked = rowsWhere(db, "tracker_queue", { asked: ASKED.yes }).select("signal_id");
  return db.selectFrom("signals").select("cluster_id").where("signal_id", "in", asked);
}

export function listQueued(db: Db, signal_id?: string): Promise<Queued[]> {
  return rowsWhere(db, "tracker_queue", { signal_id }).selectAll().orderBy("signal_id").execute();
}

/** An issue that has been queued again since it was listed stays. */
export async function dequeue(tx: Db, listed: readonly Queued[]): Promise<void> {
  for (const some of chunks(listed)) {
    await tx
      .deleteFrom("tracker_queue")
      .where(
        sql<boolean>`(signal_id, changes) in (values ${sql.join(some.map(({ signal_id, changes }) => sql`(${signal_id}, ${sql.lit(changes)})`))})`,
      )
      .execute();
  }
}
