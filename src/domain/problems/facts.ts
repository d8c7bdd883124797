import type { Signal } from "../../core/records/signal.ts";
import type { ClusterFacts } from "../../store/clusters.ts";
import { basisOf, sampleOf, weigh } from "./grounds.ts";
import { rankOf } from "./rank.ts";
import { titleOf } from "./title.ts";

export { opensThread, threadOf } from "./grounds.ts";

export type Facts = Omit<ClusterFacts, "audience">;

/** The facts of a cluster that holds `signals`, oldest first. There has to be one at least. */
export function factsOf(signals: Signal[]): Facts {
  const basis = basisOf(signals);
  const [first] = basis;
  const last = basis.at(-1);
  if (!first || !last) throw new Error("A cluster without signals has no facts.");
  const sample = sampleOf(basis);
  const grounds = weigh(signals, sample);
  return {
    title: titleOf(signals, sample),
    kind: grounds.kind,
    critical: grounds.critical,
    reports: grounds.reports.length,
    people: grounds.heard.length,
    first_seen: first.created_at,
    last_seen: last.created_at,
    rank: rankOf(grounds, last),
  };
}
