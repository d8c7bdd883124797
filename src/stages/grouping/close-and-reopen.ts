import type { State } from "../../core/lifecycle.ts";
import type { CloseReason, Cluster } from "../../core/records/cluster.ts";
import { type Actor, authorize, clearanceOf, permits } from "../../core/roles.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { findRecurrences } from "../../domain/problems/recurrences.ts";
import { requireProblemAsSeen } from "../../domain/problems/state-tag.ts";
import type { Project } from "../../domain/project.ts";
import { namesIn } from "../../domain/reports/duplicate-of.ts";
import { seesWhole } from "../../store/clearance/index.ts";
import { getCluster } from "../../store/clusters.ts";
import { outdateJoinWeights } from "../../store/join-weights.ts";
import { moveCluster } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";
import { getSignal, signalsOf } from "../../store/signals/read.ts";
import type { Store } from "../../store/store.ts";
import { queueBeforeFirstRun } from "../../store/tracker-queue.ts";
import { findNamed } from "./joins/rulings.ts";
import { mergeClusters } from "./regroup.ts";
import { findOpenTask } from "./sync-cluster.ts";

/** An escalation is not among them, since it is a question that one person has to answer. */
export const REOPENED_TO_TRIAGE: readonly State[] = ["needs_evidence", "deferred", "rejected"];

export interface Closing {
  as: CloseReason;
  reason: string;
  seen?: string | string[];
}

/**
 * Closes a problem. That ends an open task, which reverses the decision behind it, so it takes the decision's owner or
 * the permission to reverse decisions.
 */
export function closeCluster(
  { store, config }: Project,
  actor: Actor,
  id: string,
  { as, reason, seen }: Closing,
): Promise<Cluster> {
  return store.transaction(async (tx) => {
    const { cluster_id } = await getCluster(tx, id);
    await requireProblemAsSeen(tx, cluster_id, seen);
    const task = await findOpenTask(tx, cluster_id);
    if (task && task.owner !== actor.id) authorize(actor, "reverse_decision");
    await moveCluster(tx, { cluster_id, to: "closed", actor: actor.id, at: store.now(), reason: `${as}: ${reason}` });
    if (as === "duplicate") await outdateJoinWeights(tx);
    const closed = await getCluster(tx, cluster_id);
    if (as !== "duplicate" || isSwitchedOff(config, "track")) return closed;
    await queueBeforeFirstRun(tx, cluster_id);
    // Its issues are about to be closed, and their reporters hear of a fix only as part of the original.
    const original = await findProblemNamedIn(tx, actor, cluster_id, reason);
    if (original) await mergeClusters(tx, [original, cluster_id], { actor: actor.id, at: store.now(), reason });
    return { ...closed, merged_into: original ?? null };
  });
}

/** The other problem that the reason names first, by an id, a number or a link, if the actor may act on it. */
async function findProblemNamedIn(
  tx: Db,
  actor: Actor,
  cluster_id: string,
  reason: string,
): Promise<string | undefined> {
  const [[name], [first]] = [namesIn(reason), await signalsOf(tx, cluster_id)];
  const named =
    name && first && (await findNamed(tx, name, { source: first.source, source_scope: first.source_scope }));
  const original = named && (await getSignal(tx, named)).cluster_id;
  if (!original || original === cluster_id || !permits(actor, "group")) return undefined;
  return (await seesWhole(tx, clearanceOf(actor), original)) ? original : undefined;
}

/**
 * A problem that was set aside returns to the inbox. Otherwise the reports that proposed the reopening join the
 * problem, so that their authors hear of the next fix. Those beyond the actor's clearance stay in the inbox as they are.
 */
export function reopenCluster(store: Store, actor: Actor, id: string, reason: string): Promise<Cluster> {
  return store.transaction(async (tx) => {
    const { cluster_id, status } = await getCluster(tx, id);
    const by = { actor: actor.id, at: store.now(), reason };
    if (REOPENED_TO_TRIAGE.includes(status)) {
      await moveCluster(tx, { cluster_id, to: "triaged", ...by });
      return getCluster(tx, cluster_id);
    }
    const proposers: string[] = [];
    for (const { cluster_id: other, fix, proposesReopening } of await findRecurrences(tx))
      if (proposesReopening && fix.cluster_id === cluster_id && (await seesWhole(tx, clearanceOf(actor), other)))
        proposers.push(other);
    await moveCluster(tx, { cluster_id, to: "reopened", ...by });
    await outdateJoinWeights(tx);
    if (proposers.length > 0) await mergeClusters(tx, [cluster_id, ...proposers], by);
    return getCluster(tx, cluster_id);
  });
}
