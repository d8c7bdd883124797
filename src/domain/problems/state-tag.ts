import type { Move } from "../../core/records/cluster.ts";
import { Choice, STATE_AFTER } from "../../core/records/decision.ts";
import { clusterFamily } from "../../store/clusters.ts";
import { countRows } from "../../store/measures.ts";
import { historyOf } from "../../store/moves.ts";
import { findLastMerge } from "../../store/regroupings.ts";
import type { Db } from "../../store/schema.ts";
import { requireAsSeen, type Seen, stateTag } from "../state-tag.ts";

/** Every move changes a problem's version, even one back to the same status. */
async function countMoves(db: Db, cluster_id: string): Promise<string> {
  return String(await countRows(db.selectFrom("moves").where("cluster_id", "=", cluster_id)));
}

export async function problemStateTag(db: Db, cluster_id: string): Promise<string> {
  return stateTag(cluster_id, await countMoves(db, cluster_id));
}

/** Call it in the transaction that acts. */
export async function requireProblemAsSeen(tx: Db, id: string, seen: Seen): Promise<void> {
  if (!seen?.length) return;
  const describeChange = async (saw: { id: string }): Promise<string> =>
    `Since you looked, ${saw.id === id ? describeLastChange(await historyOf(tx, id)) : await describeMerge(tx, saw.id, id)}.`;
  const [version, formerIds] = [await countMoves(tx, id), await clusterFamily(tx, id)];
  await requireAsSeen({ kind: "problem", id, version, formerIds, describeChange }, seen);
}

/** Names the latest decision, if that still holds, rather than the engine's moves after it. */
function describeLastChange(history: Move[]): string {
  const last = history.at(-1);
  if (!last) return "the problem has changed";
  const turn = history.findLast(({ from, to }) => from === "triaged" || ["triaged", "closed", "reopened"].includes(to));
  const choice = Choice.options.find((option) => STATE_AFTER[option] === turn?.to);
  if (turn && choice) return `${turn.actor} decided to ${choice} this problem`;
  return `${last.actor} moved this problem to ${last.to}`;
}

async function describeMerge(tx: Db, merged: string, survivor: string): Promise<string> {
  return `${(await findLastMerge(tx, merged))?.actor} merged this problem into ${survivor}`;
}
