const FIRST_WAIT_MS = 30_000;
const GROWTH = 4;
const MOST_TRIES = 5;

/** When to try again after this many failures in a row (30 s, 2, 8 and 32 min), or null to leave it to a person. */
export function retryTime(failures: number, now: string): string | null {
  if (failures >= MOST_TRIES) return null;
  return new Date(Date.parse(now) + FIRST_WAIT_MS * GROWTH ** (failures - 1)).toISOString();
}
