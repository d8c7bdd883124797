import { dateIn } from "../../core/time/calendar.ts";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = /\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b/gi;
const TIME = String.raw`(?:[t ]+(?<time>\d\d?:\d\d(?::\d\d)?)(?:\.\d+)? ?(?<zone>z|utc|gmt|[+-]\d\d(?::?\d\d)?)?)?`;
const SPELLINGS = [
  String.raw`(?<year>\d{4}) ?[-/.年] ?(?<month>\d\d?|[a-z]{3,}) ?[-/.月] ?(?<day>\d\d?)日?`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)`,
  String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?[-. ]+(?:of )?(?<month>[a-z]{3,})[-., ]+(?<year>\d{4})`,
  String.raw`(?<month>[a-z]{3,})[. ]+(?<day>\d\d?)(?:st|nd|rd|th)?[, ]+(?<year>\d{4})`,
  String.raw`(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})`,
  String.raw`(?<first>\d\d?)[-/](?<second>\d\d?)[-/](?<year>\d{4})`,
].map((spelling) => new RegExp(`^${spelling}${TIME}(?!\\d)`, "i"));
const SEPARATORS = /^(?:[\s,;、，]|and\b|\([^)]*\))+/i;

type Parts = Record<string, string | undefined>;

/**
 * The distinct dates in `text`, sorted, as YYYY-MM-DD; or what is wrong with one, such as 03/04/2026, which has two
 * readings. A time with an offset gives its date in `timeZone`.
 */
export function parseDates(text: string, timeZone?: string): string[] | { fault: string } {
  const dates = new Set<string>();
  let rest = text.replace(WEEKDAY, "").replace(SEPARATORS, "");
  while (rest !== "") {
    const match = SPELLINGS.map((spelling) => spelling.exec(rest)).find(Boolean);
    const readings = match?.groups ? possibleDates(match.groups, timeZone) : [];
    const written = match?.[0] ?? rest.slice(0, 40).split(/[,\n]/)[0];
    const [date, other] = readings;
    if (!match || !date) return { fault: `"${written}" is not a date; write it as YYYY-MM-DD` };
    if (other) return { fault: `"${written}" could be ${date} or ${other}; write the one that you mean` };
    dates.add(date);
    rest = rest.slice(match[0].length).replace(SEPARATORS, "");
  }
  return [...dates].sort();
}

function possibleDates({ year, month, day, first, second, time, zone }: Parts, timeZone?: string): string[] {
  const dates = first
    ? [toIsoDate(year, first, second), toIsoDate(year, second, first)]
    : [toIsoDate(year, month, day)];
  return [...new Set(dates)].flatMap((date) => {
    if (!date || !time || !zone || !timeZone) return date ?? [];
    const instant = new Date(`${date} ${time} ${/^[+-]/.test(zone) ? zone.replace(":", "").padEnd(5, "0") : "Z"}`);
    return Number.isNaN(instant.getTime()) ? [] : dateIn(timeZone, instant);
  });
}

function toIsoDate(year = "", month = "", day = ""): string | undefined {
  const number = /^\d/.test(month) ? month : MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  const date = `${year}-${String(number).padStart(2, "0")}-${day.padStart(2, "0")}`;
  return new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}
