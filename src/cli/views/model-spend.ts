import { count, dollars } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";

/** "3 model calls cost $0.12", or nothing if there were none. */
export function presentSpend({ usd, calls, estimated_calls }: ResultOf<"collect">["cost"], when = ""): string {
  if (calls === 0) return "";
  const amount = usd > 0 && usd < 0.01 ? "under $0.01" : dollars(usd);
  const estimate = estimated_calls > 0 ? `, counting ${estimated_calls} of unknown cost at what was reserved` : "";
  return `${count(calls, "model call")}${when} cost ${amount}${estimate}.`;
}
