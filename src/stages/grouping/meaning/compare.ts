import type { Signal } from "../../../core/records/signal.ts";
import { unpack } from "../../../core/vectors.ts";
import { unrelatedCosine } from "../../../domain/models/calibration.ts";
import { createKeywordReader, type KeywordReader } from "../../../domain/reports/keywords.ts";
import { chunks } from "../../../store/chunks.ts";
import { rowsWhere } from "../../../store/rows.ts";
import type { Db } from "../../../store/schema.ts";
import { saveSimilar } from "../../../store/signals/grouping.ts";
import { getSimilar } from "../../../store/signals/read.ts";
import { markCompared, storedCentre } from "../../../store/vectors.ts";
import { mayBeParaphrase } from "../joins.ts";
import { isEarlier } from "../matches.ts";
import { findIfModelMayMerge, listJoinable, mergeByModel } from "../model-merge.ts";
import { viewOf } from "../vector.ts";
import { type Compared, fuse, type Neighbour, neighbourOf } from "./fusion.ts";
import { SketchIndex } from "./sketches.ts";

const SAME_MEANING = 0.65;
const NEIGHBOURS_TRIED = 3;
/** A search by meaning covers this many of the latest signals. An older one counts when its wording matches. */
const MOST_SEARCHED = 100_000;
const SHORTLIST = 100;
const LATER_INFORMED = 20;

/** Adds closeness in meaning to the `similar` of each embedded signal, and of later signals that are close to it. */
export async function compareSignals(tx: Db, model: string, embedded: Signal[], at: string): Promise<void> {
  const centre = await storedCentre(tx, model);
  const batch = await stillWaiting(tx, model, embedded);
  if (!centre || !batch[0]) return;

  const index = await loadSketches(tx, model, batch.length, batch[0].sketch.length);
  const searched = batch.map(({ sketch, ...signal }) => {
    const ids = new Set([...index.nearest(sketch, SHORTLIST), ...signal.similar.map(({ signal_id }) => signal_id)]);
    index.add(signal.signal_id, sketch);
    return { signal, ids: [...ids] };
  });
  const loaded = await loadCompared(
    tx,
    model,
    searched.flatMap(({ signal, ids }) => [signal.signal_id, ...ids]),
  );

  const [unrelated, read] = [unrelatedCosine(centre), createKeywordReader()];
  for (const { signal, ids } of searched) {
    await markCompared(tx, signal.signal_id);
    const own = loaded.get(signal.signal_id);
    if (!own) continue;
    const neighbours = ids
      .flatMap((id) => loaded.get(id) ?? [])
      .map((other) => neighbourOf(own, other, unrelated))
      .sort((a, b) => b.closeness - a.closeness);
    await addNeighbours(
      tx,
      own,
      neighbours.filter(({ other }) => isEarlier(other, own)),
    );
    for (const later of neighbours.filter(({ other }) => isEarlier(own, other)).slice(0, LATER_INFORMED)) {
      await addNeighbours(tx, later.other, [{ ...later, other: own }]);
    }
    await joinByMeaning(tx, signal, neighbours, { model, at, read });
  }
}

/** Leaves out what was edited, or compared by another process, while the model was reading. */
async function stillWaiting(
  tx: Db,
  model: string,
  embedded: Signal[],
): Promise<Array<Signal & { sketch: Uint8Array }>> {
  const rows = await tx
    .selectFrom("signal_vectors")
    .innerJoin("signals", "signals.signal_id", "signal_vectors.signal_id")
    .selectAll("signals")
    .select("sketch")
    .where(
      "signals.signal_id",
      "in",
      embedded.map(({ signal_id }) => signal_id),
    )
    .where((where) => where.and({ model, compared: 0, needs_grouping: false }))
    .execute();
  const current = new Map(rows.map((row) => [row.signal_id, row]));
  return embedded.flatMap(({ signal_id, revision }) => {
    const row = current.get(signal_id);
    return row?.revision === revision ? [row] : [];
  });
}

async function loadSketches(tx: Db, model: string, spare: number, bytes: number): Promise<SketchIndex> {
  const rows = await rowsWhere(tx, "signal_vectors", { model, compared: 1 })
    .select(["signal_id", "sketch"])
    .orderBy("created_at", "desc")
    .limit(MOST_SEARCHED)
    .execute();
  const index = new SketchIndex(rows.length + spare, bytes);
  for (const { signal_id, sketch } of rows.reverse()) index.add(signal_id, sketch);
  return index;
}

async function loadCompared(tx: Db, model: string, ids: string[]): Promise<Map<string, Compared>> {
  const loaded = new Map<string, Compared>();
  for (const some of chunks([...new Set(ids)])) {
    const rows = await tx
      .selectFrom("signal_vectors")
      .innerJoin("signals", "signals.signal_id", "signal_vectors.signal_id")
      .innerJoin("index_documents", "index_documents.signal_id", "signal_vectors.signal_id")
      .select(["signals.signal_id", "signals.source_id", "signals.created_at", "language"])
      .select(["signal_vectors.vector as meaning", "index_documents.vector as wording"])
      .where("signal_vectors.signal_id", "in", some)
      .where("model", "=", model)
      .execute();
    for (const row of rows)
      loaded.set(row.signal_id, { ...row, meaning: unpack(row.meaning), wording: viewOf(row.wording) });
  }
  return loaded;
}

async function addNeighbours(tx: Db, signal: Compared, neighbours: Neighbour[]): Promise<void> {
  const { signal_id } = signal;
  await saveSimilar(tx, signal_id, fuse(signal, await getSimilar(tx, signal_id), neighbours));
}

/**
 * Joins a new problem to one that says the same in other words. Across languages it only ever suggests, since no rule
 * about words could tell "PDF fails" from its neighbour about CSV there.
 */
async function joinByMeaning(
  tx: Db,
  signal: Signal,
  neighbours: Neighbour[],
  { model, at, read }: { model: string; at: string; read: KeywordReader },
): Promise<void> {
  const close = neighbours.filter(
    ({ closeness, isAcrossLanguages }) => closeness >= SAME_MEANING && !isAcrossLanguages,
  );
  // An edited signal is never moved, since decisions may rest on where it is.
  const movable = close.length > 0 && signal.revision === 1 && (await findIfModelMayMerge(tx, signal));
  if (!movable) return;
  for (const { other, daysApart } of close.slice(0, NEIGHBOURS_TRIED)) {
    const [twin] = await listJoinable(tx, movable, [other.signal_id]);
    if (!twin || !mayBeParaphrase(movable, twin, daysApart, read)) continue;
    return mergeByModel(tx, movable, twin, {
      model,
      at,
      reason: `${movable.signal_id} says what ${twin.signal_id} says, in other words.`,
    });
  }
}
