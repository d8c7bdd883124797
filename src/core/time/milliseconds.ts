const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d)/g;

/** Apart from the schema of a duration, so that a process can use it without loading zod. */
export function milliseconds(duration: string): number {
  let total = 0;
  for (const [, amount, unit = ""] of duration.matchAll(PART)) total += Number(amount) * (UNITS[unit] ?? 0);
  return total;
}
