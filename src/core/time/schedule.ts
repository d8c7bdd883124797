import { dateIn } from "./calendar.ts";
import { DAY_MS, earlierBy } from "./period.ts";

/** In the order of `Date.getUTCDay`. */
export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"] as const;

export interface Schedule {
  timeZone: string;
  /** HH:MM on the wall clock. */
  at: string;
  /** Left out, it is every day. */
  day?: (typeof WEEKDAYS)[number];
}

/**
 * Whether a scheduled time has come after `last`, and by `now`. It compares wall-clock dates, so a time that a clock
 * change skips or repeats still comes once.
 */
export function hasComeSince(schedule: Schedule, last: string, now: string): boolean {
  return latestDate(schedule, new Date(now)) > latestDate(schedule, new Date(last));
}

/** The local date of the latest scheduled time that the wall clock has reached at `instant`. */
function latestDate({ timeZone, at, day }: Schedule, instant: Date): string {
  const time = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short", hourCycle: "h23" }).format(instant);
  const reached = earlierBy(dateIn(timeZone, instant), time < at ? DAY_MS : 0);
  const daysBack = day ? (new Date(reached).getUTCDay() - WEEKDAYS.indexOf(day) + 7) % 7 : 0;
  return earlierBy(reached, daysBack * DAY_MS);
}
