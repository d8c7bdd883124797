import { setTimeout as sleep } from "node:timers/promises";
import { IN_FLIGHT_MS } from "../../core/ports/channel.ts";

/** The post of a process that has just died may still be on its way, so one that is missing is looked for again. */
export async function findInFlight<Found>(
  look: () => Promise<Found>,
  isMissing: (found: Found) => boolean,
  signal: AbortSignal,
  waitMs = IN_FLIGHT_MS,
): Promise<Found> {
  const atOnce = await look();
  if (!isMissing(atOnce) || waitMs <= 0) return atOnce;
  await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  return look();
}
