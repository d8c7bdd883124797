import type { Signal } from "../../../core/records/signal.ts";
import { oneLine } from "../../../core/text.ts";

export function describe(signal: Signal): Pick<Signal, "inferred_problem"> {
  return { inferred_problem: signal.inferred_problem || oneLine(signal.title || signal.verbatim_excerpt, 120) };
}
