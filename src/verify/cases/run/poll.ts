import { setTimeout as sleep } from "node:timers/promises";

const LEAST_MARGIN_MS = 100;

export interface Pace {
  deadlineMs: number;
  everyMs: number;
  backoff: number;
}

/** Looks until `look` says yes, or the deadline has passed. However far it has backed off, it looks once near the end. */
export async function poll(
  { deadlineMs, everyMs, backoff }: Pace,
  look: (remainingMs: number) => Promise<boolean>,
): Promise<boolean> {
  const end = performance.now() + deadlineMs;
  const remaining = (): number => Math.max(0, Math.floor(end - performance.now()));
  for (let pause = everyMs, before = deadlineMs; before > 0; pause *= backoff, before = remaining()) {
    if (await look(before)) return true;
    const left = remaining();
    const margin = Math.max(LEAST_MARGIN_MS, 2 * (before - left));
    await sleep(Math.min(pause, left > margin ? left - margin : left));
  }
  return false;
}

/** Rejects when `work` takes too long. Stopping the work is left to the caller. */
export async function within<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error("it ran out of time")), timeoutMs);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
