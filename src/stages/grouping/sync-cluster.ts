import { canMove } from "../../core/lifecycle.ts";
import { MESSAGES, UNSENT } from "../../core/records/outbox.ts";
import { isReport, type Signal, Visibility } from "../../core/records/signal.ts";
import { deriveFacts } from "../../domain/problems/facts.ts";
import { opensThread, threadKey } from "../../domain/reports/threads.ts";
import { chunks } from "../../store/chunks.ts";
import { addCluster, type ClusterFacts, saveClusterFacts } from "../../store/clusters.ts";
import { historyOf, type MoveRequest, moveCluster, takeBackClosing } from "../../store/moves.ts";
import { listOutbox, withdraw } from "../../store/outbox.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { restrictVisibility } from "../../store/security.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { listUnreadCloses } from "../../store/tracker-closes.ts";
import { queueIssuesOf } from "../../store/tracker-queue.ts";

/** Why Hearsay closes a problem by itself. They are stored, so they must not be reworded. */
const SETTLED = {
  history: "Already closed at the source.",
  closed: "All of its reports are closed at the source.",
  empty: "No relevant report is left.",
};

function deriveClusterFacts(signals: Signal[]): ClusterFacts {
  const facts = deriveFacts(signals);
  const widest = Visibility.options.find((audience) => signals.some(({ visibility }) => visibility === audience));
  return { ...facts, audience: restrictVisibility(widest ?? "private", facts) };
}

/** Makes a cluster for `signals`, which the caller then puts into it. */
export async function createCluster(tx: Db, signals: Signal[], at: string): Promise<string> {
  const cluster_id = await addCluster(tx, deriveClusterFacts(signals), at);
  if (signals.every((signal) => signal.historical))
    await moveIfAllowed(tx, { cluster_id, to: "closed", at, reason: SETTLED.history });
  return cluster_id;
}

/** Derives a cluster's facts from its signals again. */
export async function refreshFacts(tx: Db, cluster_id: string): Promise<void> {
  const signals = await signalsOf(tx, cluster_id);
  const facts = signals.length > 0 ? deriveClusterFacts(signals) : { reports: 0, people: 0, critical: null, rank: 0 };
  await saveClusterFacts(tx, cluster_id, facts);
  await queueIssuesOf(tx, { cluster_id });
}

/** Whether nothing among a problem's signals is open at its source. */
export function isSettledAtSource(signals: Signal[]): boolean {
  const closedThreads = new Set(
    signals.filter((signal) => opensThread(signal) && signal.source_state === "closed").map(threadKey),
  );
  const isClosed = (signal: Signal): boolean =>
    signal.historical || signal.source_state === "closed" || closedThreads.has(threadKey(signal));
  const reports = signals.filter(isReport);
  return (reports.length > 0 ? reports : signals).every(isClosed);
}

/** Closes a cluster that has no open task, if it is settled. `departed` are the signals that have just left it. */
export async function closeIfSettled(tx: Db, cluster_id: string, at: string, departed: string[]): Promise<void> {
  const signals = await signalsOf(tx, cluster_id);
  if (!isSettledAtSource(signals) || (await findOpenTask(tx, cluster_id))) return;
  // The close may be a decision. The step that finds out calls this again.
  if ((await listUnreadCloses(tx, cluster_id)).length > 0) return;
  // Closing would cancel these for good. A withdrawn reply is drafted again if the signal returns.
  if (departed.length > 0)
    for (const { outbox_id } of await listOutbox(tx, { cluster_id, statuses: UNSENT, kinds: MESSAGES }))
      await withdraw(tx, outbox_id, `${cluster_id} has no open report left`, at);
  const reason = signals.length > 0 ? SETTLED.closed : SETTLED.empty;
  await moveIfAllowed(tx, { cluster_id, to: "closed", at, reason, evidence: departed });
}

/** Takes back the closing of those problems that Hearsay closed as settled, and that hold an open report after all. */
export async function reopenUnsettled(tx: Db, cluster_ids: string[], at: string): Promise<void> {
  for (const ids of chunks(cluster_ids)) {
    const closed = rowsWhere(tx, "clusters", { status: "closed" }).where("cluster_id", "in", ids);
    for (const { cluster_id } of await closed.where("reports", ">", 0).select("cluster_id").execute()) {
      const closing = (await historyOf(tx, cluster_id)).at(-1);
      if (closing?.actor !== "hearsay" || !Object.values(SETTLED).includes(closing.reason)) continue;
      if (!isSettledAtSource(await signalsOf(tx, cluster_id)))
        await takeBackClosing(tx, closing, { to: closing.from, at, evidence: [] });
    }
  }
}

export async function reopenWithSource(tx: Db, cluster_id: string, signal_id: string, at: string): Promise<void> {
  const reason = "A report was reopened at the source.";
  await moveIfAllowed(tx, { cluster_id, to: "reopened", at, reason, evidence: [signal_id] });
}

export function findOpenTask(db: Db, cluster_id: string): Promise<{ task_id: string; owner: string } | undefined> {
  return db
    .selectFrom("tasks")
    .innerJoin("decisions", "decisions.decision_id", "tasks.decision_id")
    .select(["tasks.task_id", "decisions.owner"])
    .where("tasks.cluster_id", "=", cluster_id)
    .where("ended_at", "is", null)
    .executeTakeFirst();
}

/** Makes a move in Hearsay's own name, if the lifecycle allows it from where the problem is. */
async function moveIfAllowed(tx: Db, move: Omit<MoveRequest, "actor">): Promise<void> {
  const cluster = rowsWhere(tx, "clusters", { cluster_id: move.cluster_id });
  const { status } = await cluster.select("status").executeTakeFirstOrThrow();
  if (canMove(status, move.to)) await moveCluster(tx, { ...move, actor: "hearsay" });
}
