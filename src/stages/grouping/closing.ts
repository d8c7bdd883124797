import type { CloseReason, Cluster } from "../../core/records/cluster.ts";
import { type Actor, authorize } from "../../core/roles.ts";
import { getCluster } from "../../store/clusters.ts";
import { moveCluster } from "../../store/moves.ts";
import type { Store } from "../../store/store.ts";
import { openTaskOf } from "./upkeep.ts";

/** Closing ends an open task, and so reverses the decision behind it. Nothing is closed at any source. */
export function closeCluster(store: Store, actor: Actor, id: string, as: CloseReason, why: string): Promise<Cluster> {
  return store.transaction(async (tx) => {
    const { cluster_id } = await getCluster(tx, id);
    const task = await openTaskOf(tx, cluster_id);
    if (task && task.owner !== actor.id) authorize(actor, "reverse_decision");
    await moveCluster(tx, { cluster_id, to: "closed", actor: actor.id, at: store.now(), reason: `${as}: ${why}` });
    return getCluster(tx, cluster_id);
  });
}

export function reopenCluster(store: Store, actor: Actor, id: string, reason: string): Promise<Cluster> {
  return store.transaction(async (tx) => {
    const { cluster_id } = await getCluster(tx, id);
    await moveCluster(tx, { cluster_id, to: "reopened", actor: actor.id, at: store.now(), reason });
    return getCluster(tx, cluster_id);
  });
}
