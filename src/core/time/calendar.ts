/** The date, as YYYY-MM-DD, that a wall calendar in `timeZone` shows at `instant`. */
export function dateIn(timeZone: string, instant: Date): string {
  return new Intl.DateTimeFormat("en-CA", { timeZone, dateStyle: "short" }).format(instant);
}

export function isTimeZone(name: string): boolean {
  try {
    dateIn(name, new Date(0));
    return true;
  } catch {
    return false;
  }
}

/** The first instant of the day that a wall calendar in `timeZone` shows at `instant`. */
export function startOfDay(timeZone: string, instant: Date): Date {
  const today = dateIn(timeZone, instant);
  // Every zone's offset is a whole number of quarter hours, and no day is longer than 26 hours.
  const quarterHour = 15 * 60_000;
  let inToday = Math.floor(instant.getTime() / quarterHour);
  let before = inToday - 26 * 4 - 1;
  while (inToday - before > 1) {
    const middle = Math.floor((before + inToday) / 2);
    if (dateIn(timeZone, new Date(middle * quarterHour)) === today) inToday = middle;
    else before = middle;
  }
  return new Date(inToday * quarterHour);
}
