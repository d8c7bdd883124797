import { SET_ASIDE_STATES, type State } from "../../core/lifecycle.ts";
import { IMPORTED_PLACE } from "../../core/records/cluster.ts";
import { addImportedCluster, getCluster } from "../../store/clusters.ts";
import { moveCluster } from "../../store/moves.ts";
import type { Db, SignalRow } from "../../store/schema.ts";
import { stableId } from "../../system/ids.ts";
import type { PreparedItem } from "./prepare.ts";

/**
 * The moves that take a new problem to an imported status. There are none for `accepted` or later, because those need a
 * task and its evidence, which a row cannot bring.
 */
function movesToReach(status: State | undefined): State[] {
  if (status === "triaged") return [status];
  return status && SET_ASIDE_STATES.includes(status) ? ["triaged", status] : [];
}

/** Puts a new signal in the cluster that its record names, creating the cluster if need be. */
export async function placeInImportedCluster(
  tx: Db,
  row: SignalRow,
  item: PreparedItem,
  at: string,
): Promise<SignalRow> {
  const path = movesToReach(item.status);
  const named = item.cluster_id ?? (path.length > 0 ? stableId("c", [row.signal_id], 10) : undefined);
  if (!named) return row;
  await addImportedCluster(tx, named, row, at);
  const { cluster_id, status } = await getCluster(tx, named);
  for (const to of status === "clustered" ? path : []) {
    await moveCluster(tx, { cluster_id, to, actor: "hearsay", at, reason: "Imported with this status." });
  }
  return {
    ...row,
    cluster_id,
    cluster_reason: IMPORTED_PLACE,
    pinned: true,
    status: row.status === "observed" ? "observed" : "clustered",
  };
}
