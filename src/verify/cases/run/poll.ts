import { setTimeout as sleep } from "node:timers/promises";

const MIN_MARGIN_MS = 100;

export interface PollTiming {
  deadlineMs: number;
  everyMs: number;
  backoff: number;
}

/**
 * Calls `isDone` until it returns true or the deadline passes. However long the pauses have grown, one call is made
 * just before the deadline.
 */
export async function poll(
  { deadlineMs, everyMs, backoff }: PollTiming,
  isDone: (remainingMs: number) => Promise<boolean>,
): Promise<boolean> {
  const end = performance.now() + deadlineMs;
  const remaining = (): number => Math.max(0, Math.floor(end - performance.now()));
  for (let pause = everyMs, before = deadlineMs; before > 0; pause *= backoff, before = remaining()) {
    if (await isDone(before)) return true;
    const left = remaining();
    const margin = Math.max(MIN_MARGIN_MS, 2 * (before - left));
    await sleep(Math.min(pause, left > margin ? left - margin : left));
  }
  return false;
}

/** A trigger or probe ran out of time. It has the name that Playwright gives its own. */
export class Timeout extends Error {
  override name = "TimeoutError";
}

export function isTimeout(error: unknown): boolean {
  return error instanceof Error && error.name === "TimeoutError";
}

/** Rejects when `work` takes too long. Stopping the work is left to the caller. */
export async function withTimeout<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Timeout("it ran out of time")), timeoutMs);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
