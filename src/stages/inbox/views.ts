import type { ListedAttachment } from "../../core/records/attachment.ts";
import type { Cluster, Move } from "../../core/records/cluster.ts";
import type { OpenPull } from "../../core/records/contribution.ts";
import type { Decision } from "../../core/records/decision.ts";
import type { Signal, Similar } from "../../core/records/signal.ts";
import { pullName } from "../../core/records/source-pull.ts";
import { suggestionsAmong } from "../../core/records/suggestions.ts";
import { listOf } from "../../core/text.ts";
import { COLUMNS_WITHOUT_TEXT, sampleSignals } from "../../domain/problems/rank-inputs.ts";
import { findRecurrences } from "../../domain/problems/recurrences.ts";
import { problemStateTag } from "../../domain/problems/state-tag.ts";
import { loadUnreadAnswers } from "../../domain/problems/unread-answers.ts";
import { ownMarkdown } from "../../domain/reports/own-text.ts";
import { listAttachments } from "../../store/attachments.ts";
import { chunks } from "../../store/chunks.ts";
import { clusterFamily, getCluster } from "../../store/clusters.ts";
import { historyOf } from "../../store/moves.ts";
import { latestRegrouping, regroupingsOf } from "../../store/regroupings.ts";
import type { Db, Regrouping } from "../../store/schema.ts";
import { selectSignals } from "../../store/signals/read.ts";
import { openPullsOf } from "../../store/source-pulls.ts";
import type { Store } from "../../store/store.ts";
import { type ProblemSummary, summarizeProblem } from "./problem-summary.ts";
import { paged, type Selection, selectClusters } from "./select.ts";

const MOST_PULLS_NAMED = 3;
const MOST_MATCHES = 5;

export type ListedCluster = Cluster & { signal_ids: string[] };
export type InboxEntry = ListedCluster &
  ProblemSummary & { pull_requests: OpenPull[]; regroupings: Regrouping[]; state_tag: string };
/** Another problem that may be the same, by way of its signal that is most like one of ours. */
type SuggestedMatch = Pick<Cluster, "cluster_id" | "status" | "title"> & Similar & { chance: number };

interface ShownSignal extends Signal {
  /** The body without its form's comments and boilerplate. It is left out where that is the whole body. */
  own_text?: string;
  /** Left out where there are none. */
  attachments?: ListedAttachment[];
}

export interface ClusterDetail extends InboxEntry {
  signals: ShownSignal[];
  /** Answers to Hearsay's posts that wait for a person. */
  unread_answers: Signal[];
  matches: SuggestedMatch[];
  history: Move[];
  decisions: Decision[];
  task_ids: string[];
  /** What `cluster undo` would take back. */
  undoable: Regrouping["action"] | null;
}

export async function listInbox(store: Store, selection: Selection & { all?: boolean }): Promise<InboxEntry[]> {
  const clusters = await selectClusters(store, selection.all ? "all" : "waiting", selection);
  const entries: InboxEntry[] = [];
  for (const cluster of clusters) entries.push(await buildEntry(store, cluster));
  return entries;
}

export async function listClusters(store: Store, selection: Selection): Promise<ListedCluster[]> {
  const { db } = store;
  const found = await selectClusters(store, "all", selection);
  const clusters = found.map((cluster): ListedCluster => ({ ...cluster, signal_ids: [] }));
  const byId = new Map<string | null, ListedCluster>(clusters.map((cluster) => [cluster.cluster_id, cluster]));
  for (const ids of chunks([...byId.keys()])) {
    const members = await db
      .selectFrom("signals")
      .select(["cluster_id", "signal_id"])
      .where("cluster_id", "in", ids)
      .orderBy("created_at")
      .orderBy("source_id")
      .execute();
    for (const { cluster_id, signal_id } of members) byId.get(cluster_id)?.signal_ids.push(signal_id);
  }
  return clusters;
}

/** `page` narrows `signals` alone; everything else is about the whole problem. */
export async function showCluster(
  store: Store,
  id: string,
  page: Pick<Selection, "limit" | "offset"> = {},
): Promise<ClusterDetail> {
  const { db } = store;
  const cluster = await getCluster(db, id);
  const family = await clusterFamily(db, cluster.cluster_id);
  const members = selectSignals(db).where("cluster_id", "=", cluster.cluster_id);
  const signals = await paged(members, page).execute();
  const attached = await listAttachments(db, signals);
  const decisions = await db
    .selectFrom("decisions")
    .selectAll()
    .where("cluster_id", "in", family)
    .orderBy("sequence")
    .execute();
  const tasks = await db
    .selectFrom("tasks")
    .select("task_id")
    .where("cluster_id", "in", family)
    .orderBy("created_at")
    .execute();
  return {
    ...(await buildEntry(store, cluster)),
    signals: signals.map((signal) => toShown(signal, attached.get(signal.signal_id))),
    unread_answers: await loadUnreadAnswers(db, cluster.cluster_id),
    matches: await suggestedMatches(db, await members.clearSelect().select(["signal_id", "similar"]).execute()),
    history: await historyOf(db, cluster.cluster_id),
    decisions: decisions.map(({ sequence: _, ...decision }) => decision),
    task_ids: tasks.map((task) => task.task_id),
    undoable: (await latestRegrouping(db, cluster.cluster_id))?.action ?? null,
  };
}

function toShown(signal: Signal, attachments: ListedAttachment[] | undefined): ShownSignal {
  const own_text = ownMarkdown(signal);
  return { ...signal, ...(own_text !== signal.verbatim_excerpt && { own_text }), ...(attachments && { attachments }) };
}

async function buildEntry(store: Store, cluster: Cluster): Promise<InboxEntry> {
  const { db } = store;
  const { cluster_id } = cluster;
  const signals = await selectSignals(db)
    .clearSelect()
    .select([...COLUMNS_WITHOUT_TEXT, "environment"])
    .where("cluster_id", "=", cluster_id)
    .execute();
  const sampled = sampleSignals(signals).map((signal) => signal.signal_id);
  const sample = sampled.length > 0 ? await selectSignals(db).where("signal_id", "in", sampled).execute() : [];
  const summary = summarizeProblem(signals, sample, store.now());
  const recurrences = await findRecurrences(db, cluster_id);
  const pull_requests = await openPullsOf(db, cluster_id);
  return {
    ...cluster,
    pull_requests,
    signal_ids: signals.map((signal) => signal.signal_id),
    ...summary,
    state_tag: await problemStateTag(db, cluster_id),
    why: [summary.why, ...recurrences.map((recurrence) => recurrence.why), ...describePulls(pull_requests)].join("; "),
    regroupings: await regroupingsOf(db, await clusterFamily(db, cluster_id)),
  };
}

/** "open pull requests #41 and #44". However many a stranger opens, the line stays short. */
function describePulls(pulls: OpenPull[]): string[] {
  if (pulls.length === 0) return [];
  if (pulls.length > MOST_PULLS_NAMED) return [`${pulls.length} open pull requests`];
  const names = pulls.map(
    (pull) =>
      pullName(pull) + (pull.state === "draft" ? " (draft)" : pull.proof?.verdict === "pass" ? " (proven)" : ""),
  );
  return [`open pull request${pulls.length > 1 ? "s" : ""} ${listOf(names)}`];
}

async function suggestedMatches(
  db: Db,
  signals: Array<Pick<Signal, "signal_id" | "similar">>,
): Promise<SuggestedMatch[]> {
  const seen = new Set(signals.map((signal) => signal.signal_id));
  const matches = new Map<string, SuggestedMatch>();
  for (const similar of suggestionsAmong(signals.flatMap((signal) => signal.similar))) {
    if (matches.size === MOST_MATCHES) break;
    if (seen.has(similar.signal_id)) continue;
    seen.add(similar.signal_id);
    const other = await db
      .selectFrom("signals")
      .innerJoin("clusters", "clusters.cluster_id", "signals.cluster_id")
      .select(["clusters.cluster_id", "clusters.status", "clusters.title"])
      .where("signal_id", "=", similar.signal_id)
      .executeTakeFirst();
    if (other && !matches.has(other.cluster_id)) matches.set(other.cluster_id, { ...other, ...similar });
  }
  return [...matches.values()];
}
