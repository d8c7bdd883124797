import type { PastCall } from "./spend.ts";

const FAILURES_TO_OPEN = 3;
/** Higher, since a few hostile posts can draw invalid answers from a sound model. */
const BAD_CALLS_TO_OPEN = 6;
const FIRST_REST_MS = 5 * 60_000;
const LONGEST_REST_MS = 2 * 3_600_000;

/** Why one model is resting at `now`, if it is. After the rest one call is let through; if it fails, the rest doubles. */
export function openCircuit(newestFirst: readonly PastCall[], now: string): string | undefined {
  const ended = newestFirst.filter(({ outcome }) => outcome !== "started");
  const lastAnswer = ended.findIndex(({ outcome }) => outcome === "answered");
  const streak = lastAnswer < 0 ? ended : ended.slice(0, lastAnswer);
  const failures = streak.filter(({ outcome }) => outcome === "failed").length;
  const excess = Math.max(failures - FAILURES_TO_OPEN, streak.length - BAD_CALLS_TO_OPEN);
  const [latest] = newestFirst;
  if (excess < 0 || !latest) return undefined;
  const rest = Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** excess);
  const until = new Date(Date.parse(latest.started_at) + rest).toISOString();
  if (until <= now) return undefined;
  return `it failed ${streak.length} times in a row and rests until ${until}. ${streak[0]?.reason}`.trim();
}
