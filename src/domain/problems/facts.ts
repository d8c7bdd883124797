import type { Signal } from "../../core/records/signal.ts";
import type { ClusterFacts } from "../../store/clusters.ts";
import { rankOf } from "./rank.ts";
import { basisOf, sampleOf, weigh } from "./rank-inputs.ts";
import { titleOf } from "./title.ts";

export type Facts = Omit<ClusterFacts, "audience">;

/** Derives a problem's title, counts and rank from its signals, which come oldest first. There must be at least one. */
export function factsOf(signals: Signal[]): Facts {
  const basis = basisOf(signals);
  const [first] = basis;
  const last = basis.at(-1);
  if (!first || !last) throw new Error("A cluster without signals has no facts.");
  const sample = sampleOf(basis);
  const inputs = weigh(signals, sample);
  return {
    title: titleOf(signals, sample),
    kind: inputs.kind,
    critical: inputs.critical,
    reports: inputs.reports.length,
    people: inputs.heard.length,
    first_seen: first.created_at,
    last_seen: last.created_at,
    rank: rankOf(inputs, last),
  };
}
