import type { Signal } from "../../../core/records/signal.ts";
import type { KeywordReader } from "../../../domain/reports/keywords.ts";
import type { Db } from "../../../store/schema.ts";
import { mayBeParaphrase } from "../joins.ts";
import { findIfModelMayMerge, listJoinable, mergeByModel } from "../model-merge.ts";
import type { Neighbour } from "./fusion.ts";

const SAME_MEANING = 0.65;
const NEIGHBOURS_TRIED = 3;

/**
 * Joins a new problem to one that says the same in other words. Across languages it only ever suggests, since no rule
 * about words could tell "PDF export fails" from its neighbour about CSV there.
 */
export async function joinByMeaning(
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
