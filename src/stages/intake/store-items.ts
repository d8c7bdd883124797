import { SET_ASIDE_STATES, type State } from "../../core/lifecycle.ts";
import type { FeedbackItem } from "../../core/ports/feedback.ts";
import { IMPORTED_PLACE } from "../../core/records/cluster.ts";
import { ERASED, type Visibility } from "../../core/records/signal.ts";
import { deriveFacts } from "../../domain/problems/facts.ts";
import type { Project } from "../../domain/project.ts";
import { groupByScope, opensThread } from "../../domain/reports/threads.ts";
import { chunks } from "../../store/chunks.ts";
import { addImportedCluster, getCluster, saveClusterFacts } from "../../store/clusters.ts";
import { addLabels, outdateLearning, saveLabel } from "../../store/labels.ts";
import { moveCluster } from "../../store/moves.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db, SignalLabel, SignalRow } from "../../store/schema.ts";
import { countWithheld, releaseWithheld } from "../../store/security.ts";
import {
  clearHistorical,
  insertSignals,
  saveResentSignal,
  saveRevision,
  saveVotes,
  spreadHistorical,
} from "../../store/signals/intake.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { stableId } from "../../system/ids.ts";
import { yieldOrAbort } from "../../system/yield.ts";
import { withoutForgotten } from "./forgetting/forgotten.ts";
import { placeOwnIssue, withoutOwnWrites } from "./own-writes.ts";
import { identityKey, LatestVersions, type PreparedItem, prepareItem } from "./prepare.ts";
import { contentHash, findChanges, labelFromPerson, newSignal, signalIdOf } from "./signal-rows.ts";

/** `id_taken`: the item brings a `signal_id` that a different signal has, and was not stored. */
export type Outcome = "created" | "updated" | "unchanged" | "id_taken";

const HOUR_MS = 3_600_000;

/** Redacts and stores feedback, and says what became of each item. What is new or changed awaits `classifyPending`. */
export async function storeItems(project: Project, items: readonly FeedbackItem[]): Promise<Outcome[]> {
  return storePrepared(project, await Promise.all(items.map(prepareItem)));
}

export async function storePrepared(project: Project, prepared: readonly PreparedItem[]): Promise<Outcome[]> {
  const versions = new LatestVersions();
  for (const [position, item] of prepared.entries()) versions.note(item, position);
  const marked = prepared.map((item, position) => versions.mark(item, position));
  const outcomes: Outcome[] = [];
  for (const batch of chunks(marked)) outcomes.push(...(await storeBatch(project, async () => batch)));
  return outcomes;
}

/**
 * Checks and stores in one transaction, so that a crash or a second import can never store an item twice. `choose` gives
 * the items, and what it reads stays true until they are stored.
 */
export async function storeBatch(
  project: Project,
  choose: (tx: Db) => Promise<readonly PreparedItem[]>,
): Promise<Outcome[]> {
  await yieldOrAbort(project.signal);
  return project.store.transaction(async (tx) => {
    const now = project.store.now();
    const outcomes: Outcome[] = [];
    for (const run of splitAtRepeats(await choose(tx))) outcomes.push(...(await storeDistinct(tx, run, now)));
    return outcomes;
  });
}

/** Splits the items into runs with no identity twice, so that a repeat finds its first version already stored. */
function* splitAtRepeats(items: readonly PreparedItem[]): Generator<PreparedItem[]> {
  const run = new Map<string, PreparedItem>();
  for (const item of items) {
    const identity = identityKey(item);
    if (run.has(identity)) {
      yield [...run.values()];
      run.clear();
    }
    run.set(identity, item);
  }
  if (run.size > 0) yield [...run.values()];
}

async function storeDistinct(tx: Db, items: readonly PreparedItem[], now: string): Promise<Outcome[]> {
  const known = await findStored(tx, items);
  const takenIds = await findTakenIds(tx, items.map(signalIdOf));
  let undatedAt = await firstFreeInstant(tx, now);
  const created: SignalRow[] = [];
  const labels: SignalLabel[] = [];
  const outcomes: Outcome[] = [];
  const hasWithheld = known.size > 0 && (await countWithheld(tx)) > 0;
  const voted = new Set<string>();
  for (const item of await withoutForgotten(tx, await withoutOwnWrites(tx, items))) {
    if (!item) {
      outcomes.push("unchanged");
      continue;
    }
    const stored = known.get(identityKey(item));
    if (stored) {
      if ((await updateVotes(tx, stored, item)) && stored.cluster_id) voted.add(stored.cluster_id);
      const visibility = hasWithheld ? await restoreVisibility(tx, stored, item) : stored.visibility;
      const outcome = await updateStored(tx, { ...stored, visibility }, item, now);
      outcomes.push(visibility === stored.visibility ? outcome : "updated");
      continue;
    }
    const dated = item.created_at ?? item.source_updated_at ?? item.observed_at;
    const row = newSignal(item, dated ?? new Date(undatedAt++).toISOString(), now);
    if (takenIds.has(row.signal_id)) {
      outcomes.push("id_taken");
      continue;
    }
    takenIds.add(row.signal_id);
    created.push((await placeOwnIssue(tx, row)) ?? (await placeInImportedCluster(tx, row, item, now)));
    const label = labelRow(item, row.signal_id, now);
    if (label) labels.push(label);
    outcomes.push("created");
  }
  await insertSignals(tx, created);
  await addLabels(tx, labels);
  for (const cluster_id of voted)
    await saveClusterFacts(tx, cluster_id, { rank: deriveFacts(await signalsOf(tx, cluster_id)).rank });
  // The comments of a thread that was closed when first seen are history too, whichever of them came first.
  const affected = created.filter((row) => opensThread(row) === row.historical);
  for (const rows of groupByScope(affected))
    await spreadHistorical(tx, rows[0], [...new Set(rows.map((row) => row.thread))]);
  return outcomes;
}

export async function findStored(tx: Db, items: readonly PreparedItem[]): Promise<Map<string, SignalRow>> {
  const known = new Map<string, SignalRow>();
  for (const scoped of groupByScope(items)) {
    const { source, source_scope } = scoped[0];
    const ids = scoped.map((item) => item.source_id);
    const rows = await rowsWhere(tx, "signals", { source, source_scope })
      .selectAll()
      .where("source_id", "in", ids)
      .execute();
    for (const row of rows) known.set(identityKey(row), row);
  }
  return known;
}

async function findTakenIds(tx: Db, ids: string[]): Promise<Set<string>> {
  const rows = await tx.selectFrom("signals").select("signal_id").where("signal_id", "in", ids).execute();
  return new Set(rows.map((row) => row.signal_id));
}

/** Rows with no date are set a millisecond apart, after those before them, so that time order is file order. */
async function firstFreeInstant(tx: Db, now: string): Promise<number> {
  const latest = await tx
    .selectFrom("signals")
    .select("created_at")
    .where("created_at", "<", new Date(Date.parse(now) + HOUR_MS).toISOString())
    .orderBy("created_at", "desc")
    .limit(1)
    .executeTakeFirst();
  return Math.max(Date.parse(now), latest ? Date.parse(latest.created_at) + 1 : 0);
}

function labelRow(item: PreparedItem, signal_id: string, labelled_at: string): SignalLabel | undefined {
  const label = labelFromPerson(item);
  return label && { ...label, signal_id, corrected_by: null, labelled_at };
}

/** A withheld signal takes the visibility that its source states, even if nothing else is new. Gives the one it then has. */
async function restoreVisibility(tx: Db, stored: SignalRow, item: PreparedItem): Promise<Visibility> {
  if (!item.visibility || (await isOutdated(tx, stored, item))) return stored.visibility;
  const released = await releaseWithheld(tx, [stored.signal_id], item.visibility);
  return released.length > 0 ? item.visibility : stored.visibility;
}

/** Stores a new count of votes, and says whether there was one. It is no edit, so nothing is screened or grouped. */
async function updateVotes(tx: Db, stored: SignalRow, item: PreparedItem): Promise<boolean> {
  const { votes = stored.votes } = item;
  if (votes === stored.votes || stored.content_hash === ERASED || (await isOutdated(tx, stored, item))) return false;
  await saveVotes(tx, stored.signal_id, votes);
  return true;
}

async function updateStored(tx: Db, stored: SignalRow, item: PreparedItem, now: string): Promise<Outcome> {
  const content_hash = contentHash(item);
  if ([content_hash, ERASED].includes(stored.content_hash) || (await isOutdated(tx, stored, item))) return "unchanged";

  const { signal_id } = stored;
  const changes = findChanges(stored, item, now);
  const label = labelRow(item, signal_id, now);
  const isRelabelled = label !== undefined && (await saveLabel(tx, label));
  const isChanged = isRelabelled || Object.keys(changes).length > 0;
  if (changes.revision) await saveRevision(tx, stored);
  const source_updated_at = item.source_updated_at ?? stored.source_updated_at;
  await saveResentSignal(tx, { signal_id, content_hash, source_updated_at }, isChanged ? changes : undefined);
  if (isRelabelled || (changes.revision && stored.labelled_by === "person")) await outdateLearning(tx);
  if (changes.source_state === "open") await clearHistorical(tx, stored);
  return isChanged ? "updated" : "unchanged";
}

/**
 * Whether the item is older than what is stored. An old export must not overwrite newer text, and a file that holds two
 * versions of an item must not add both as revisions each time that it is imported.
 */
async function isOutdated(tx: Db, stored: SignalRow, item: PreparedItem): Promise<boolean> {
  if (item.source_updated_at && item.source_updated_at < (stored.source_updated_at ?? "")) return true;
  if (!item.superseded) return false;
  if (item.title === stored.title && item.body === stored.verbatim_excerpt) return true;
  const seen = await rowsWhere(tx, "signal_revisions", {
    signal_id: stored.signal_id,
    title: item.title,
    verbatim_excerpt: item.body,
  })
    .select("revision")
    .executeTakeFirst();
  return seen !== undefined;
}

/**
 * The moves that take a new problem to an imported status. There are none for `accepted` or later, because those need a
 * task and its evidence, which a row cannot bring.
 */
function movesToReach(status: State | undefined): State[] {
  if (status === "triaged") return [status];
  return status && SET_ASIDE_STATES.includes(status) ? ["triaged", status] : [];
}

/** Puts a new signal in the cluster that its record names, creating the cluster if need be. */
async function placeInImportedCluster(tx: Db, row: SignalRow, item: PreparedItem, at: string): Promise<SignalRow> {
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
