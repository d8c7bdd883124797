import { type State, statesFrom } from "../../core/lifecycle.ts";
import { CloseReason, type Move } from "../../core/records/cluster.ts";
import { isReport, type Signal } from "../../core/records/signal.ts";
import { getCluster } from "../../store/clusters.ts";
import { dropDeparture, saveDeparture } from "../../store/departures.ts";
import { historyOf, takeBackClosing } from "../../store/moves.ts";
import { addToMerges, regroupingsOf } from "../../store/regroupings.ts";
import type { Db, Departure } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { isSettledAtSource } from "./sync-cluster.ts";

const REPLYING = statesFrom("verified", "notified");

/** Notes what a signal leaves behind when it turns irrelevant, so that it can return. */
export async function recordDeparture(tx: Db, signal: Signal, cluster_id: string): Promise<void> {
  const { signal_id, cluster_reason, source_state } = signal;
  await saveDeparture(tx, { signal_id, cluster_id, cluster_reason, source_state });
}

/**
 * Takes back what Hearsay did because the signal was gone, and gives the signal with its place, which the caller stores.
 * What a person did in the meantime stands: it follows a merge, and a problem that they closed stays closed.
 * The outbox is left alone: only the code that drafts a reply knows whether it is still due.
 */
export async function returnToProblem(tx: Db, signal: Signal, departure: Departure, at: string): Promise<Signal> {
  const { signal_id } = signal;
  // A pinned signal has kept a place all along.
  const [home, cluster_reason] = signal.cluster_id
    ? [signal.cluster_id, signal.cluster_reason]
    : [departure.cluster_id, departure.cluster_reason];
  const { cluster_id } = await getCluster(tx, home);
  await addToMerges(tx, home, signal_id);
  const members = [...(await signalsOf(tx, cluster_id)), signal];
  for (const id of new Set([home, cluster_id])) {
    const since = await historyOf(tx, id, departure.last_move);
    const closing = since.at(-1);
    if (!closing) continue;
    // A task is revived only for its own report, and never inside a problem that was merged away.
    if (closing.task_id !== null && cluster_id !== departure.cluster_id) continue;
    if (id !== departure.cluster_id && !(await cameAfterArrival(tx, closing, signal_id))) continue;
    const to = stateToRestore(since, signal, members);
    if (to) await takeBackClosing(tx, closing, { to, at, evidence: [signal_id] });
  }
  await dropDeparture(tx, signal_id);
  return { ...signal, cluster_id, cluster_reason };
}

/** Whether a problem made this move after a merge or split gave it the signal. Until then it could not miss it. */
async function cameAfterArrival(tx: Db, { cluster_id, at }: Move, signal_id: string): Promise<boolean> {
  const arrival = (await regroupingsOf(tx, [cluster_id])).findLast(
    ({ to_cluster, evidence }) => to_cluster === cluster_id && evidence.includes(signal_id),
  );
  return arrival !== undefined && at > arrival.at;
}

/** Where the problem goes back to, if the moves `since` the signal left end in a closing that its absence caused. */
function stateToRestore(since: Move[], signal: Signal, members: Signal[]): State | undefined {
  const closing = since.at(-1);
  if (closing?.to !== "closed" || CloseReason.options.some((as) => closing.reason.startsWith(`${as}:`))) return;
  if (closing.task_id === null) {
    const isCaused = closing.evidence.includes(signal.signal_id) || !isSettledAtSource(members);
    return closing.actor === "hearsay" && isCaused ? closing.from : undefined;
  }
  // The task ended with nobody left to tell, and now there is somebody.
  if (!isReport(signal) || !REPLYING.includes(closing.from)) return;
  return closing.from === "notified" ? since.at(-2)?.from : closing.from;
}
