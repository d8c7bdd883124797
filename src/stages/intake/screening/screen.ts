import type { Kind, Relevance, Signal } from "../../../core/records/signal.ts";
import { describe } from "./describe.ts";

export function screen(
  signal: Signal,
  given: { kind: Kind | null; relevance: Relevance | null },
): Pick<Signal, "inferred_problem" | "kind" | "relevance"> {
  const isFault = /bug|crash|error|fail|wrong|broken/i.test(`${signal.title} ${signal.verbatim_excerpt}`);
  const kind = given.kind ?? (isFault ? "bug_candidate" : "other");
  return { ...describe(signal), kind, relevance: given.relevance ?? (kind === "other" ? "uncertain" : "relevant") };
}
