import type { State } from "../../core/lifecycle.ts";
import type { CloseReason, Cluster } from "../../core/records/cluster.ts";
import { type Actor, authorize, clearanceOf } from "../../core/roles.ts";
import { findRecurrences } from "../../domain/problems/recurrences.ts";
import { requireProblemAsSeen } from "../../domain/problems/state-tag.ts";
import { seesWhole } from "../../store/clearance/index.ts";
import { getCluster } from "../../store/clusters.ts";
import { outdateJoinWeights } from "../../store/join-weights.ts";
import { moveCluster } from "../../store/moves.ts";
import type { Store } from "../../store/store.ts";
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
 * Closes a problem in Hearsay, and nothing at any source. That ends an open task, which reverses the decision behind
 * it, so it takes the decision's owner or the permission to reverse decisions.
 */
export function closeCluster(store: Store, actor: Actor, id: string, { as, reason, seen }: Closing): Promise<Cluster> {
  return store.transaction(async (tx) => {
    const { cluster_id } = await getCluster(tx, id);
    await requireProblemAsSeen(tx, cluster_id, seen);
    const task = await findOpenTask(tx, cluster_id);
    if (task && task.owner !== actor.id) authorize(actor, "reverse_decision");
    await moveCluster(tx, { cluster_id, to: "closed", actor: actor.id, at: store.now(), reason: `${as}: ${reason}` });
    if (as === "duplicate") await outdateJoinWeights(tx);
    return getCluster(tx, cluster_id);
  });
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
