// Discord's ids hold their time of creation, and are too large for a number.
const EPOCH_MS = 1_420_070_400_000n;
const TIME_SHIFT = 22n;

export function compareIds(a: string, b: string): number {
  return Number(BigInt(a) - BigInt(b));
}

export function laterId(a: string, b: string): string {
  return compareIds(a, b) < 0 ? b : a;
}

export function creationTime(id: string): number {
  return Number((BigInt(id) >> TIME_SHIFT) + EPOCH_MS);
}

/** The highest id from before this time, for the `after` parameter of a listing. */
export function idBefore(ms: number): string {
  const id = ((BigInt(ms) - EPOCH_MS) << TIME_SHIFT) - 1n;
  return id > 0n ? String(id) : "0";
}
