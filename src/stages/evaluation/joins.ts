import { groupBy } from "../../core/lists.ts";
import { IMPORTED_PLACE } from "../../core/records/cluster.ts";
import type { Db } from "../../store/schema.ts";
import { groupsOf, type Link } from "./confirmed.ts";
import { type History, isOpener, share } from "./history.ts";

export interface JoinScores {
  /** Reports that Hearsay put with an earlier one of its own accord. */
  joined: number;
  /** Those that a person took apart again. */
  split: number;
  split_share: number | null;
  /** Those that stand, with no confirmed link to an earlier report of their problem. */
  unlinked: number;
  unlinked_share_of_reports: number | null;
}

export async function scoreJoins(db: Db, history: History, links: readonly Link[]): Promise<JoinScores> {
  const regroupings = await db
    .selectFrom("regroupings")
    .select(["from_cluster", "evidence"])
    .orderBy("sequence", "desc")
    .execute();
  // Where a person first moved a signal from is where Hearsay had put it.
  const firstHome = new Map(
    regroupings.flatMap(({ from_cluster, evidence }) => evidence.map((id) => [id, from_cluster] as const)),
  );
  const reports = history.entries.filter(isOpener);
  const asPlaced = groupBy(reports, ({ signal_id, cluster_id }) => firstHome.get(signal_id) ?? cluster_id);

  const groups = groupsOf(links);
  const counts = { joined: 0, split: 0, unlinked: 0 };
  for (const members of asPlaced.values()) {
    const [homes, linked] = [new Set<string | null>(), new Set<number>()];
    for (const { cluster_id, cluster_reason, report } of members) {
      const group = groups.get(report) ?? report;
      if (homes.size > 0 && cluster_reason !== IMPORTED_PLACE) {
        counts.joined++;
        if (!homes.has(cluster_id)) counts.split++;
        else if (!linked.has(group)) counts.unlinked++;
      }
      homes.add(cluster_id);
      linked.add(group);
    }
  }
  return {
    ...counts,
    split_share: share(counts.split, counts.joined),
    unlinked_share_of_reports: share(counts.unlinked, reports.length),
  };
}
