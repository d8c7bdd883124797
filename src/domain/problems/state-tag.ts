import { invalid, refused } from "../../core/errors.ts";
import type { Move } from "../../core/records/cluster.ts";
import { Choice, STATE_AFTER } from "../../core/records/decision.ts";
import { clusterFamily } from "../../store/clusters.ts";
import { historyOf } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";

/** Names a problem as it stands, such as `c-4k9x@3`. Every move changes it, even one back to the same status. */
export async function stateTagOf(db: Db, cluster_id: string): Promise<string> {
  const { moves } = await db
    .selectFrom("moves")
    .select((row) => row.fn.countAll().as("moves"))
    .where("cluster_id", "=", cluster_id)
    .executeTakeFirstOrThrow();
  return `${cluster_id}@${moves}`;
}

/** Refuses a caller who gave state tags, and has not seen the problem as it is. Call it in the transaction that acts. */
export async function requireAsSeen(tx: Db, cluster_id: string, seen: string | readonly string[] = []): Promise<void> {
  const tags = [seen].flat();
  if (tags.length === 0) return;
  const current = await stateTagOf(tx, cluster_id);
  if (tags.includes(current)) return;
  const seenIds = tags.map((tag) => tag.split("@")[0]);
  const known = (await clusterFamily(tx, cluster_id)).find((id) => seenIds.includes(id));
  if (!known) {
    throw invalid(
      "invalid_input",
      `seen: no state tag is that of ${cluster_id}.`,
      `Give the state_tag from \`hearsay cluster show ${cluster_id} --json\`.`,
    );
  }
  const news =
    known === cluster_id ? lastNews(await historyOf(tx, cluster_id)) : await mergeNews(tx, known, cluster_id);
  throw refused(
    "changed_meanwhile",
    `Since you looked, ${news}. Nothing was changed.`,
    "Look at the problem as it is now, then decide again if you still want to.",
  );
}

/** A decision says more than the engine's moves that follow it, so it is named while it stands. */
function lastNews(history: Move[]): string {
  const last = history.at(-1);
  if (!last) return "the problem has changed";
  const turn = history.findLast(({ from, to }) => from === "triaged" || ["triaged", "closed", "reopened"].includes(to));
  const choice = Choice.options.find((option) => STATE_AFTER[option] === turn?.to);
  if (turn && choice) return `${turn.actor} decided to ${choice} this problem`;
  return `${last.actor} moved this problem to ${last.to}`;
}

async function mergeNews(tx: Db, merged: string, survivor: string): Promise<string> {
  const { actor } = await tx
    .selectFrom("regroupings")
    .select("actor")
    .where("from_cluster", "=", merged)
    .where("action", "=", "merge")
    .orderBy("sequence", "desc")
    .executeTakeFirstOrThrow();
  return `${actor} merged this problem into ${survivor}`;
}
