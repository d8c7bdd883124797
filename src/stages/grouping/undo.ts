import { refused } from "../../core/errors.ts";
import { getCluster } from "../../store/clusters.ts";
import { latestRegrouping, regroupingsOf } from "../../store/regroupings.ts";
import type { Db, Regrouping } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { type Attribution, mergeClusters, newChange, splitInto } from "./regroup.ts";
import { refreshFacts } from "./sync-cluster.ts";

export interface Undone {
  cluster_id: string;
  undone: Regrouping["action"];
  /** The problems that are apart from it again, or part of it again. */
  others: string[];
}

/** Takes back the latest merge or split that has not been undone. Doing it again goes further back. */
export async function undoRegrouping(tx: Db, id: string, by: Attribution): Promise<Undone> {
  const { cluster_id } = await getCluster(tx, id);
  const latest = await latestRegrouping(tx, cluster_id);
  if (!latest) {
    throw refused(
      "nothing_to_undo",
      `${cluster_id} has no merge or split to undo.`,
      `To take out a signal that joined by itself, run \`hearsay cluster split ${cluster_id} <signal-id>\`.`,
    );
  }
  const { action, change_id } = latest;
  const home = action === "merge" ? latest.to_cluster : latest.from_cluster;
  const rows = (await regroupingsOf(tx, [home])).filter((row) => row.change_id === change_id);
  const others = rows.map((row) => (action === "merge" ? row.from_cluster : row.to_cluster));
  for (const involved of [home, ...others]) {
    if ((await latestRegrouping(tx, involved))?.change_id === change_id) continue;
    throw refused(
      "changed_since",
      `${involved} has been merged or split again since that ${action}.`,
      `Undo that first: \`hearsay cluster undo ${involved}\`.`,
    );
  }

  const undoing = { ...by, undoes: change_id };
  if (action === "merge") {
    await restore(tx, cluster_id, rows, undoing);
    return { cluster_id, undone: action, others };
  }
  const whole = await mergeClusters(tx, [home, ...others], undoing);
  return { cluster_id: whole.cluster_id, undone: action, others: whole.merged };
}

/** Each merged cluster gets back what it brought. Signals that arrived since stay where they are. */
async function restore(tx: Db, home: string, merges: Regrouping[], by: Attribution): Promise<void> {
  const change = newChange(by);
  const present = new Set((await signalsOf(tx, home)).map((signal) => signal.signal_id));
  for (const { from_cluster: former, evidence: brought } of merges) {
    const evidence = brought.filter((signal_id) => present.has(signal_id));
    await splitInto(tx, home, former, evidence, change);
  }
  await refreshFacts(tx, home);
}
