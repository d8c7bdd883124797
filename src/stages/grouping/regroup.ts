import { invalid, refused } from "../../core/errors.ts";
import { statesFrom } from "../../core/lifecycle.ts";
import type { Cluster } from "../../core/records/cluster.ts";
import type { Signal } from "../../core/records/signal.ts";
import { listOf } from "../../core/text.ts";
import { clusterFamily, getCluster, setMergedInto } from "../../store/clusters.ts";
import { applyRegrouping, findLastMerge } from "../../store/regroupings.ts";
import { resolveId } from "../../store/resolve-id.ts";
import type { Db, Regrouping } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { saveOriginalReports } from "../../store/tasks.ts";
import { newId } from "../../system/ids.ts";
import { createCluster, findOpenTask, refreshFacts } from "./sync-cluster.ts";

export type Attribution = Pick<Regrouping, "actor" | "at" | "reason"> & Partial<Pick<Regrouping, "undoes">>;
type Change = Attribution & Pick<Regrouping, "change_id" | "undoes">;

/**
 * Makes the clusters one. The first survives, unless another has an open task. The others keep their status and
 * history behind `merged_into`, so that a split can bring them back.
 */
export async function mergeClusters(tx: Db, typed: string[], by: Attribution): Promise<Cluster & { merged: string[] }> {
  const ids = new Set<string>();
  for (const id of typed) ids.add((await getCluster(tx, id)).cluster_id);
  const busy: string[] = [];
  for (const id of ids) if (await findOpenTask(tx, id)) busy.push(id);
  if (busy.length > 1) {
    throw refused(
      "open_tasks",
      `${listOf(busy)} each have an open task, so they cannot be merged.`,
      `Keep one task, and end the other with \`hearsay cluster close ${busy[1]} --as duplicate --reason "..."\`.`,
    );
  }
  const [survivor, ...merged] = new Set([...busy, ...ids]);
  if (!survivor || merged.length === 0) {
    throw refused("same_cluster", `${listOf(typed)} are already one problem.`, "`hearsay cluster list` shows the ids.");
  }

  await noteOriginalReports(tx, survivor);
  const change = newChange(by);
  for (const from_cluster of merged) {
    const evidence = (await signalsOf(tx, from_cluster)).map((signal) => signal.signal_id);
    await applyRegrouping(tx, { action: "merge", from_cluster, to_cluster: survivor, evidence, ...change });
    await setMergedInto(tx, from_cluster, survivor);
  }
  await refreshFacts(tx, survivor);
  return { ...(await getCluster(tx, survivor)), merged };
}

/** A fix that is approved already was made without the reports that a merge brings, so replies must tell them apart. */
async function noteOriginalReports(tx: Db, cluster_id: string): Promise<void> {
  const { status, task_id } = await getCluster(tx, cluster_id);
  if (!task_id || !statesFrom("release_ready", "notified").includes(status)) return;
  const signals = await signalsOf(tx, cluster_id);
  await saveOriginalReports(
    tx,
    task_id,
    signals.map(({ signal_id }) => signal_id),
  );
}

/** Takes signals out of a cluster. Where they are all that a merge brought in, that cluster returns as it was. */
export async function splitCluster(
  tx: Db,
  id: string,
  typedSignals: string[],
  by: Attribution,
): Promise<{ cluster_id: string; restored: string[]; created: string | null }> {
  const { cluster_id } = await getCluster(tx, id);
  const members = await signalsOf(tx, cluster_id);
  const leaving = await chooseSignals(tx, cluster_id, members, typedSignals);
  const change = newChange(by);

  const restored: string[] = [];
  const present = new Set(members.map((signal) => signal.signal_id));
  for (const former of (await clusterFamily(tx, cluster_id)).slice(1)) {
    const brought = ((await findLastMerge(tx, former))?.evidence ?? []).filter((signal_id) => present.has(signal_id));
    if (brought.length === 0 || !brought.every((signal_id) => leaving.has(signal_id))) continue;
    await splitInto(tx, cluster_id, former, brought, change);
    for (const signal_id of brought) present.delete(signal_id);
    restored.push(former);
  }

  const rest = members.filter(({ signal_id }) => leaving.has(signal_id) && present.has(signal_id));
  const created = rest.length > 0 ? await createCluster(tx, rest, by.at) : null;
  const restIds = rest.map((signal) => signal.signal_id);
  if (created) await splitInto(tx, cluster_id, created, restIds, change);
  await refreshFacts(tx, cluster_id);
  return { cluster_id, restored, created };
}

/** Moves signals into `to_cluster`. If that was merged away, it becomes a problem of its own again. */
export async function splitInto(
  tx: Db,
  from_cluster: string,
  to_cluster: string,
  evidence: string[],
  change: Change,
): Promise<void> {
  await setMergedInto(tx, to_cluster, null);
  await applyRegrouping(tx, { action: "split", from_cluster, to_cluster, evidence, ...change });
  await refreshFacts(tx, to_cluster);
}

async function chooseSignals(tx: Db, cluster_id: string, members: Signal[], typed: string[]): Promise<Set<string>> {
  const hint = `\`hearsay cluster show ${cluster_id}\` lists its signals.`;
  const chosen = new Set<string>();
  for (const id of typed) {
    const signal_id = await resolveId(tx, "signals", id);
    if (!members.some((member) => member.signal_id === signal_id)) {
      throw invalid("not_in_cluster", `${signal_id} is not part of ${cluster_id}.`, hint);
    }
    chosen.add(signal_id);
  }
  if (chosen.size === members.length) {
    throw refused("nothing_left", `That is every signal of ${cluster_id}, and one has to stay.`, hint);
  }
  return chosen;
}

/** Gives the rows of one merge or split a shared `change_id`, so that they are undone together. */
export function newChange(by: Attribution): Change {
  return { undoes: null, ...by, change_id: newId("g") };
}
