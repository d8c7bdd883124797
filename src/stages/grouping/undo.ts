import { refused } from "../../core/errors.ts";
import { groupBy } from "../../core/lists.ts";
import type { Signal } from "../../core/records/signal.ts";
import { threadKey } from "../../domain/reports/threads.ts";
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

/** Each merged cluster gets back what it brought, with the later posts in those threads. Other signals stay. */
async function restore(tx: Db, home: string, merges: Regrouping[], by: Attribution): Promise<void> {
  const change = newChange(by);
  for (const merge of merges) {
    const evidence = listBroughtBy(merge, await signalsOf(tx, home)).map(({ signal_id }) => signal_id);
    await splitInto(tx, home, merge.from_cluster, evidence, change);
  }
  await refreshFacts(tx, home);
}

/** A later post that stayed behind would have its thread told of the other problem's fix. */
export function listBroughtBy({ evidence, at }: Regrouping, members: Signal[]): Signal[] {
  const brought = new Set(evidence);
  return [...groupBy(members, threadKey).values()].flatMap((posts) => {
    const own = posts.filter(({ signal_id }) => brought.has(signal_id));
    const isOnlyOurs = posts.every(({ signal_id, observed_at }) => brought.has(signal_id) || observed_at > at);
    return own.length > 0 && isOnlyOurs ? posts : own;
  });
}
