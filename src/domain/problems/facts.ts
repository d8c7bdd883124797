import type { Signal } from "../../core/records/signal.ts";
import type { ClusterFacts } from "../../store/clusters.ts";
import { computeRank } from "./rank.ts";
import { collectRankInputs, reportsOrAll, sampleSignals } from "./rank-inputs.ts";
import { chooseTitle } from "./title.ts";

export type Facts = Omit<ClusterFacts, "audience">;

/** Derives a problem's title, counts and rank from its signals, which come oldest first. There must be at least one. */
export function deriveFacts(signals: Signal[]): Facts {
  const basis = reportsOrAll(signals);
  const [first] = basis;
  const last = basis.at(-1);
  if (!first || !last) throw new Error("A cluster without signals has no facts.");
  const sample = sampleSignals(basis);
  const inputs = collectRankInputs(signals, sample);
  return {
    title: chooseTitle(signals, sample),
    kind: inputs.kind,
    critical: inputs.critical,
    reports: inputs.reports.length,
    people: inputs.reportTimes.length,
    first_seen: first.created_at,
    last_seen: last.created_at,
    rank: computeRank(inputs, last),
  };
}
