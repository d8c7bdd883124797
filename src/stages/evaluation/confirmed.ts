import { append, groupBy } from "../../core/lists.ts";
import { IMPORTED_PLACE } from "../../core/records/cluster.ts";
import { findOriginal, namesIn } from "../../domain/reports/duplicate-of.ts";
import { listDuplicateClosings } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";
import { type Entry, type History, isOpener, textsOf } from "./history.ts";

export const ORIGINS = ["merges", "closed_as_duplicate", "comments", "imported_clusters", "links_file"] as const;
export type Origin = (typeof ORIGINS)[number];

/** A person's word that reports are about one problem. */
export interface Link {
  origin: Origin;
  reports: Entry[];
  /** Reports that Hearsay had already joined to those. Finding one is right, but none is scored as a duplicate. */
  companions?: Entry[];
}

/** Every link between duplicates that the store's records hold. */
export async function confirmedLinks(db: Db, history: History): Promise<Link[]> {
  const openers = history.entries.filter(isOpener);
  const clusters = groupBy(openers, ({ cluster_id }) => cluster_id);
  const imported = groupBy(openers, (entry) => (entry.cluster_reason === IMPORTED_PLACE ? entry.cluster_id : null));
  const links = [
    ...(await merges(db, history, clusters)),
    ...(await closings(db, history, clusters)),
    ...(await comments(db, history)),
    ...[...imported.values()].map((reports): Link => ({ origin: "imported_clusters", reports })),
  ];
  return links.filter(({ reports }) => new Set(reports.map(({ report }) => report)).size > 1);
}

/** A merge that was undone since leaves its two sides in different problems, and so drops out. */
async function merges(db: Db, history: History, clusters: Map<string, Entry[]>): Promise<Link[]> {
  const stillMerged = await db
    .selectFrom("regroupings")
    .innerJoin("clusters", "clusters.cluster_id", "from_cluster")
    .select(["regroupings.evidence", "regroupings.at"])
    .where("action", "=", "merge")
    .whereRef("merged_into", "=", "to_cluster")
    .orderBy("regroupings.sequence")
    .execute();
  return stillMerged.flatMap(({ evidence, at }): Link[] => {
    const home = history.byId.get(evidence[0] ?? "")?.cluster_id;
    if (!home) return [];
    const companions = (clusters.get(home) ?? []).filter(({ observed_at }) => observed_at <= at);
    const moved = new Set(evidence);
    const sides = [true, false].flatMap(
      (side) => companions.find(({ signal_id }) => moved.has(signal_id) === side) ?? [],
    );
    return [{ origin: "merges", reports: sides, companions }];
  });
}

/** `cluster close --as duplicate`, where the reason names the original. */
async function closings(db: Db, history: History, clusters: Map<string, Entry[]>): Promise<Link[]> {
  const moves = await listDuplicateClosings(db);
  return moves.flatMap(({ cluster_id, reason }): Link[] => {
    const own = clusters.get(cluster_id) ?? [];
    const [first] = own;
    const [original = []] = namesIn(reason)
      .map((name) => clusters.get(name) ?? (first ? referredTo(history, name, first) : []))
      .filter((entries) => entries.length > 0);
    return first && original[0]
      ? [{ origin: "closed_as_duplicate", reports: [first, original[0]], companions: [...own, ...original] }]
      : [];
  });
}

/** Only replies count: a report that names its own original has given the answer away. */
async function comments(db: Db, history: History): Promise<Link[]> {
  const replies = history.entries.filter((entry) => {
    const isClosed = history.entries[entry.report]?.source_state === "closed";
    return !isOpener(entry) && (entry.author_role === "staff" || (isClosed && entry.author_role !== "bot"));
  });
  const links: Link[] = [];
  for await (const { entry, text } of textsOf(db, replies)) {
    const name = findOriginal(text);
    if (name) links.push({ origin: "comments", reports: [entry, ...referredTo(history, name, entry)] });
  }
  return links;
}

/** A number means the item in the same repository or channel. */
function referredTo(history: History, name: string, from: Entry): Entry[] {
  const isNumber = /^#?\d+$/.test(name);
  return history
    .named(name)
    .filter(({ source, source_scope }) => !isNumber || (source === from.source && source_scope === from.source_scope))
    .slice(0, 1);
}

/** Joins the links into groups, and gives each linked report the earliest report of its group. */
export function groupsOf(links: readonly Link[]): Map<number, number> {
  const neighbours = new Map<number, number[]>();
  for (const { reports, companions = [] } of links) {
    const [hub, ...others] = [...reports, ...companions].map(({ report }) => report);
    if (hub === undefined) continue;
    for (const other of others) {
      append(neighbours, hub, other);
      append(neighbours, other, hub);
    }
  }
  const groups = new Map<number, number>();
  for (const start of neighbours.keys()) {
    if (groups.has(start)) continue;
    const members = new Set([start]);
    for (const member of members) for (const other of neighbours.get(member) ?? []) members.add(other);
    const earliest = [...members].reduce((a, b) => Math.min(a, b));
    for (const member of members) groups.set(member, earliest);
  }
  return groups;
}
