export const DAY_MS = 86_400_000;
export const WEEK_MS = 7 * DAY_MS;
export const PERIOD_EXAMPLES = "12h, 7d, 4w, 1y or a date such as 2027-01-31";

const UNIT_MS: Record<string, number> = { h: DAY_MS / 24, d: DAY_MS, w: WEEK_MS, y: 365 * DAY_MS };
const SPANS = Object.entries({ y: 365 * DAY_MS, mo: 30 * DAY_MS, d: DAY_MS, h: 3_600_000, min: 60_000 });

/** The instant that `7d` (ago) or `2027-01-31` (at midnight, UTC) names, if it names one. */
export function instantOf(written: string, now: string): string | undefined {
  const [, amount, unit = ""] = written.toLowerCase().match(/^(\d{1,4})([hdwy])$/) ?? [];
  if (amount) return earlierBy(now, Number(amount) * (UNIT_MS[unit] ?? 0));
  const instant = `${written}T00:00:00.000Z`;
  // JavaScript reads 30 February as a day in March.
  return /^\d{4}-\d\d-\d\d$/.test(written) && new Date(instant).toJSON() === instant ? instant : undefined;
}

/** Never before 1970, so that it still sorts as text. */
export function earlierBy(instant: string, ms: number): string {
  return new Date(Math.max(0, Date.parse(instant) - ms)).toISOString();
}

export function laterBy(instant: string, ms: number): string {
  return earlierBy(instant, -ms);
}

/** A length of time in its largest unit, such as "3 d". */
export function formatSpan(ms: number): string {
  const [unit, size] = SPANS.find(([, length]) => ms >= length) ?? ["s", 1000];
  return `${Math.floor(ms / size)} ${unit}`;
}
