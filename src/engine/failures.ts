import { HearsayError, messageOf, Pause } from "../core/errors.ts";
import { laterBy } from "../core/time/period.ts";
import type { StepFailure } from "../store/schema.ts";
import { addFailure, clearFailures } from "../store/step-failures.ts";
import type { Store } from "../store/store.ts";
import { redact } from "../system/redaction/index.ts";

const FIRST_WAIT_MS = 30_000;
const GROWTH = 4;
const MOST_TRIES = 5;

export function isBackingOffAt({ retry_at }: StepFailure, now: string): boolean {
  return retry_at === null || retry_at > now;
}

/** Counts a failure, and backs the step off or parks it. */
export async function recordFailure(store: Store, step: string, subject: string, cause: unknown): Promise<StepFailure> {
  const error = await redact(messageOf(cause));
  const hint = cause instanceof HearsayError ? cause.hint : "If it happens again, report it as a bug.";
  return store.transaction(async (tx) => {
    const [earlier] = await clearFailures(tx, { step, subject });
    const failures = (earlier?.failures ?? 0) + (cause instanceof Pause ? 0 : 1);
    const retry_at = cause instanceof Pause ? pauseEnd(cause, earlier, store.now()) : retryTime(failures, store.now());
    const failure = { step, subject, failures, error, hint, retry_at };
    await addFailure(tx, failure);
    return failure;
  });
}

/** A poll that fails is due again at once. It keeps the time of its first failure, which says how long that has lasted. */
function pauseEnd({ until }: Pause, earlier: StepFailure | undefined, now: string): string {
  return until <= now && earlier?.retry_at && earlier.retry_at < until ? earlier.retry_at : until;
}

/** When to try again after this many failures in a row (30 s, 2, 8 and 32 min), or null to leave it to a person. */
export function retryTime(failures: number, now: string): string | null {
  if (failures >= MOST_TRIES) return null;
  return laterBy(now, FIRST_WAIT_MS * GROWTH ** (failures - 1));
}
