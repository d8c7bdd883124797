import { type RawBuilder, sql } from "kysely";
import { configuredSources } from "../../adapters/sources/configured.ts";
import { INBOX_STATES } from "../../core/lifecycle.ts";
import type { Wait } from "../../core/records/wait.ts";
import { INBOX_SIZE } from "../../core/records/whereabouts.ts";
import { isNeed, type NeedKind } from "../../core/wording/needs.ts";
import type { AlarmKind, MatterKind } from "../../core/wording/notices.ts";
import type { Project } from "../../domain/project.ts";
import { someSignal } from "../../stages/inbox/filter.ts";
import { listStuckPolls } from "../../stages/tracker/commands/polls.ts";
import { latestAttempt } from "../../store/attempts.ts";
import { type ClusterQuery, criticalClusters, inboxClusters, rankedClusters } from "../../store/clusters.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db, NoticedMatter } from "../../store/schema.ts";
import { IS_REPORT } from "../../store/signals/read.ts";
import { sourceState } from "../../store/sources.ts";
import { digest } from "../../system/ids.ts";
import type { Agenda } from "../agenda.ts";
import { countQueues } from "../queues.ts";

/** One thing that waits for a person. It has no words, since those depend on the destination's clearance. */
export interface Matter {
  /** The same while it goes on waiting, and another when it waits anew. */
  matter_id: string;
  kind: MatterKind;
  /** For a whole queue, its kind. */
  subject: string;
  /** The step that is parked, or keeps failing. */
  step?: string;
  /** Finds its wait again in the agenda that a destination may see. */
  wait_id?: string;
  /** For a problem that nobody has decided on yet: when it was made or last reported. */
  heard_at?: string;
}

function matter<Kind extends MatterKind>(kind: Kind, subject: string, ...version: unknown[]): Matter & { kind: Kind } {
  return { matter_id: digest([kind, subject, ...version]), kind, subject };
}

/** What is sent at once. It takes a few indexed reads and no agenda, so it can be asked for between steps. */
export async function listAlarms(project: Project): Promise<Array<Matter & { kind: AlarmKind }>> {
  const { db } = project.store;
  const alarms: Array<Matter & { kind: AlarmKind }> = [];
  const failed = rowsWhere(db, "tasks", { status: "rollback_required", ended_at: null }).select("task_id");
  for (const { task_id } of await failed.orderBy("created_at").execute())
    alarms.push(matter("rollback", task_id, await versionOfTask(db, task_id)));
  for (const { cluster_id, turn } of await listCritical(db)) alarms.push(matter("critical", cluster_id, turn));
  // The agenda shows a source's gap only until its next read is due, and an outage lasts until a read succeeds.
  for (const { key } of configuredSources(project))
    if ((await sourceState(db, key)).gap) alarms.push(matter("source", key));
  return alarms;
}

export function waitId({ kind, subject, step, operation, input }: Agenda["waiting"][number]): string {
  return digest([kind, subject, step, operation, input]);
}

/** This wait is among the alarms, and gives its words to one. */
export function isRollback({ operation }: Pick<Wait, "operation">): boolean {
  return operation === "task rollback";
}

/** Everything that waits for a person: what the dashboard's Home shows, with the top of the inbox. */
export async function listMatters(project: Project, { waiting, parked, running }: Agenda): Promise<Matter[]> {
  const { db } = project.store;
  const matters: Matter[] = await listAlarms(project);
  for (const { step, subject } of [...parked, ...(await listStuckPolls(project))])
    matters.push({ ...matter("parked", subject, step), step });
  // A problem that is named for another decision on it is not also listed from the inbox.
  const deciding = waiting.filter(({ operation }) => /^(proposal|cluster) /.test(operation ?? ""));
  const covered = new Set([...matters, ...deciding, ...running].map(({ subject }) => subject));
  for (const wait of waiting) {
    const { subject, version, need: kind = wait.kind } = wait;
    if (!isNeed(kind) || isRollback(wait)) continue;
    const wait_id = waitId(wait);
    matters.push({ ...matter(kind, subject, wait_id, version, await versionOfTask(db, subject)), wait_id });
  }

  const readTop = (problems: ClusterQuery) =>
    problems.select(lastTurn("sequence").as("turn")).limit(INBOX_SIZE).execute();
  const escalated = await readTop(rankedClusters(db).where("status", "=", "escalated"));
  for (const { cluster_id, status, created_at, last_seen, turn } of [
    ...escalated,
    ...(await readTop(inboxClusters(db))),
  ]) {
    if (covered.has(cluster_id) || status === "rollback_required") continue;
    const heard_at = status === "clustered" ? [created_at, last_seen].sort()[1] : undefined;
    matters.push({ ...matter("decide", cluster_id, turn), heard_at });
  }
  for (const [kind, length] of Object.entries(await countQueues(project)))
    if (length) matters.push(matter(kind as NeedKind, kind));
  return [...new Map(matters.map((each) => [each.matter_id, each])).values()];
}

/** Those of a destination's matters that no longer wait. One that is only out of sight for now is not among them. */
export async function findSettled(
  db: Db,
  noticed: readonly NoticedMatter[],
  matters: readonly Matter[],
  { running, due, retrying }: Agenda,
): Promise<NoticedMatter[]> {
  const waiting = new Set(matters.map(({ matter_id }) => matter_id));
  const absent = noticed.filter(({ matter_id }) => !waiting.has(matter_id));
  if (absent.length === 0) return [];
  // The agenda has no wait for a subject while a step has it in hand, or is about to.
  const held = new Set(running.map(({ subject }) => subject));
  const busy = new Set([...running, ...due, ...retrying].map(({ subject }) => subject));
  const told = rowsWhere(db, "noticed_matters", { kind: "decide" }).select("subject");
  const undecided = await inboxClusters(db)
    .clearSelect()
    .select("cluster_id")
    .where("cluster_id", "in", told)
    .execute();
  const belowTheTop = new Set(undecided.map(({ cluster_id }) => cluster_id));
  return absent.filter(({ kind, subject }) => {
    if (kind === "source") return true;
    if (kind === "decide") return !belowTheTop.has(subject) && !held.has(subject);
    return !(kind === "parked" ? held : busy).has(subject);
  });
}

/** It changes with each move and each new head. Undefined if the subject is no task. */
async function versionOfTask(db: Db, task_id: string): Promise<unknown> {
  const task = await rowsWhere(db, "tasks", { task_id }).select("cluster_id").executeTakeFirst();
  if (!task) return undefined;
  const moves = rowsWhere(db, "moves", { cluster_id: task.cluster_id, task_id }).select("sequence");
  const attempt = await latestAttempt(db, task_id);
  return [(await moves.execute()).length, attempt?.attempt_id, attempt?.head];
}

/** For a row of `clusters`: its latest decision or return to the inbox. Every decision passes through `triaged`. */
function lastTurn(column: "sequence" | "at"): RawBuilder<unknown> {
  return sql`(select ${sql.ref(`moves.${column}`)} from moves
    where moves.cluster_id = clusters.cluster_id and moves."to" in ('triaged', 'reopened')
    order by moves.sequence desc limit 1)`;
}

/** The critical problems that are undecided, or that have had a critical report since their decision. */
function listCritical(db: Db): Promise<Array<{ cluster_id: string; turn: unknown }>> {
  const isReportedSince = someSignal(
    sql`${IS_REPORT} and signals.critical is not null and signals.observed_at > coalesce(${lastTurn("at")}, '')`,
  );
  return criticalClusters(db)
    .clearSelect()
    .select(["cluster_id", lastTurn("sequence").as("turn")])
    .where("status", "not in", ["closed", "rollback_required"])
    .where((where) => where("status", "in", INBOX_STATES).or(isReportedSince))
    .execute();
}
