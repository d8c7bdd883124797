import { sql } from "kysely";
import { configuredSources } from "../../adapters/sources/configured.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import type { Visibility } from "../../core/records/signal.ts";
import { earlierBy } from "../../core/time/period.ts";
import { RISING } from "../../domain/problems/rank.ts";
import { findFixInEffect } from "../../domain/problems/recurrences.ts";
import type { Project } from "../../domain/project.ts";
import { type ClusterQuery, inboxClusters, rankedClusters } from "../../store/clusters.ts";
import { countRows } from "../../store/measures.ts";
import { sourceState } from "../../store/sources.ts";
import type { AudienceView, VisibleProblem } from "./audience.ts";
import { someSignal } from "./filter.ts";

const LISTED = 10;
/** A stored rank counts reports that the audience may not see, so this many are ranked again to list the top 10. */
const CANDIDATES = 50;

export interface Section {
  total: number;
  problems: VisibleProblem[];
}
export type RisingProblem = VisibleProblem & { people_now: number; people_before: number };
export type FixedProblem = VisibleProblem & { release: string; verified: boolean; told: number };
export interface CoverageGap {
  source: string;
  gap: string;
  /** What could not be read. It may name a private channel, so only a private digest has it. */
  detail: string | null;
}

export async function topProblems(view: AudienceView, query: ClusterQuery): Promise<VisibleProblem[]> {
  const problems = await view.describe(await query.where(view.problemIsVisible).limit(CANDIDATES).execute());
  return problems.sort((a, b) => b.rank - a.rank).slice(0, LISTED);
}

export async function newProblems(view: AudienceView, since: string): Promise<Section> {
  const fresh = rankedClusters(view.store.db)
    .where("last_seen", ">=", since)
    .where(sql<boolean>`not ${someSignal(sql`${view.signalIsVisible} and signals.created_at < ${since}`)}`);
  return { total: await countRows(fresh.where(view.problemIsVisible)), problems: await topProblems(view, fresh) };
}

/** Older problems that several people reported in the period, and far more than in the one before. */
export async function risingProblems(view: AudienceView, since: string): Promise<RisingProblem[]> {
  const { store } = view;
  const start = earlierBy(since, Date.parse(store.now()) - Date.parse(since));
  const person = sql`source || ':' || case when author = ${UNKNOWN} then source_scope || ':' || thread else author end`;
  const { rows } = await sql<Pick<RisingProblem, "cluster_id" | "status" | "people_now" | "people_before">>`
    select clusters.cluster_id, clusters.status, people_now, people_before
    from (
      select cluster_id,
        cast(count(distinct case when created_at >= ${since} then ${person} end) as integer) as people_now,
        cast(count(distinct case when created_at < ${since} then ${person} end) as integer) as people_before
      from signals where created_at >= ${start} and ${view.reportIsVisible} group by cluster_id
    ) as heard join clusters on clusters.cluster_id = heard.cluster_id
    where people_now >= ${RISING.people} and people_now >= ${RISING.growth} * people_before and ${view.problemIsVisible}
      and ${someSignal(sql`${view.signalIsVisible} and signals.created_at < ${since}`)}
    order by people_now - people_before desc, clusters.cluster_id limit ${LISTED}`.execute(store.db);
  const rising: RisingProblem[] = [];
  for (const row of rows) for (const problem of await view.describe([row])) rising.push({ ...row, ...problem });
  return rising;
}

/** Fixes that were verified, attested or announced in the period, and whose problem has not been taken up again. */
export async function fixedProblems(view: AudienceView, since: string): Promise<FixedProblem[]> {
  const { db } = view.store;
  const tasks = await db
    .selectFrom("moves")
    .select("task_id")
    .where("to", "in", ["verified", "notification_pending", "notified"])
    .where("at", ">=", since)
    .groupBy("task_id")
    .orderBy(({ fn }) => fn.max("sequence"), "desc")
    .execute();
  const fixed: FixedProblem[] = [];
  for (const { task_id } of tasks) {
    const fix = task_id && (await findFixInEffect(db, task_id));
    if (!fix) continue;
    const [problem] = await topProblems(view, rankedClusters(db).where("cluster_id", "=", fix.cluster_id));
    const replies = await db
      .selectFrom("outbox")
      .innerJoin("signals", "signals.signal_id", "outbox.signal_id")
      .select("outbox_id")
      .where("outbox.task_id", "=", task_id)
      .where("outbox.kind", "=", "reply")
      .where("outbox.status", "=", "sent")
      .where(view.signalIsVisible)
      .execute();
    if (problem) fixed.push({ ...problem, release: fix.release, verified: fix.isVerified, told: replies.length });
  }
  return fixed;
}

/** Counts all that wait, and lists those that came back or were escalated. The best of the rest are in `top`. */
export async function waitingProblems(view: AudienceView): Promise<Section> {
  const { db } = view.store;
  const escalated = rankedClusters(db).where("status", "=", "escalated");
  const total =
    (await countRows(inboxClusters(db).where(view.problemIsVisible))) +
    (await countRows(escalated.where(view.problemIsVisible)));
  const pressing = rankedClusters(db).where("status", "in", ["escalated", "triaged", "reopened", "rollback_required"]);
  return { total, problems: await topProblems(view, pressing) };
}

export async function coverageGaps(project: Project, since: string, audience: Visibility): Promise<CoverageGap[]> {
  const gaps: CoverageGap[] = [];
  const isPrivate = audience === "private";
  for (const { key, config } of configuredSources(project)) {
    const { collected_at, gap } = await sourceState(project.store.db, key);
    const named = { source: isPrivate ? key : config.kind, detail: isPrivate ? gap : null };
    if (!collected_at) gaps.push({ ...named, gap: "has never been read" });
    else if (collected_at < since) gaps.push({ ...named, gap: `was last read on ${collected_at.slice(0, 10)}` });
    else if (gap) gaps.push({ ...named, gap: "could not be read in full" });
  }
  return gaps;
}
