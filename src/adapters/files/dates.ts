import { DAY_MS } from "../../core/time/period.ts";
import { RowFault } from "./entry.ts";

export type DateOrder = "dmy" | "mdy";

/** A date such as 01/02/2024, which cannot be read until the order is known. Each reader adds its own cure. */
export class AmbiguousDate extends RowFault {}
export const DATE_ORDER_CURE = "; pass --date-order dmy or --date-order mdy";

/** Gives the instant in ISO form, or undefined if the text is no date. */
export type DateReader = (text: string) => string | undefined;

/** Turns a time on the wall clock of a zone into an instant. Both are in milliseconds. */
type ToUtc = (wall: number) => number;
type Day = [year: number, month: number, day: number];

const MINUTE = 60_000;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
const MONTHS = "january february march april may june july august september october november december".split(" ");
/** Hours ahead of UTC. CST, IST and BST are left out, because each names several zones. */
const ZONE_HOURS: Record<string, number> = {
  ...{ z: 0, ut: 0, utc: 0, gmt: 0, cet: 1, cest: 2, jst: 9 },
  ...{ est: -5, edt: -4, mst: -7, mdt: -6, pst: -8, pdt: -7 },
};

const TIME = new RegExp(
  String.raw`(?:t|(上午|下午|午前|午後) ?|\b)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\b\.?)?` +
    String.raw`(?: ?(${Object.keys(ZONE_HOURS).join("|")})(?![a-z]))?(?: ?([+-])(\d\d?):?(\d\d)?\b)?`,
);
/** A fast path for the commonest form, `2026-10-20T06:05:00Z`. Days after the 28th must be checked, so are left out. */
const PLAIN_UTC = /^20\d\d-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$/;
/** Notes in brackets, weekdays, small words and the endings of ordinals. */
const FILLER = /\([^)]*\)|\[[^\]]*\]|\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of|utc)\b|(?<=\d)(?:st|nd|rd|th)/g;
const YEAR_LAST = /^(\d\d?) ?([-/.]) ?(\d\d?) ?[-/.] ?(\d{4}|\d\d)(?![\d:])/;

/**
 * Reads dates as people, exports and spreadsheets write them. One without a zone is in `timezone`.
 *
 * chrono-node is not used because it guesses: it takes `01/02/2024` for January and `IST` for India, and drops the
 * offset of `2026-10-20T14:05:00.000000+08:00`.
 */
export function dateReader(timezone: string, order: DateOrder | undefined): DateReader {
  const offsetAt = zoneOffsets(timezone);
  // When the clocks change, an hour is repeated or skipped. A time in that hour takes the earlier offset.
  const wallClockToUtc = (wall: number): number => {
    const [before, after] = [offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)];
    const isBefore = before === after || offsetAt(wall - before) === before || offsetAt(wall - after) !== after;
    return wall - (isBefore ? before : after);
  };
  return (text) => {
    if (PLAIN_UTC.test(text)) return `${text.slice(0, -1)}.000Z`;
    if (text.length > 100) return undefined;
    const spelled = text.normalize("NFKC").toLowerCase();
    const instant = /^\d+([.,]\d+)?$/.test(spelled)
      ? parseNumericDate(spelled, wallClockToUtc)
      : parseWrittenDate(spelled, order, wallClockToUtc);
    return instant > -3e12 && instant < 3e13 ? new Date(instant).toISOString() : undefined;
  };
}

/** "dmy" for 25/12/2024 and "mdy" for 12/25/2024. Undefined for a date that could be either. */
export function inferDateOrder(text: string): DateOrder | undefined {
  const [, first, , second] = YEAR_LAST.exec(text) ?? [];
  if (Number(first) > 12 === Number(second) > 12) return undefined;
  return Number(first) > 12 ? "dmy" : "mdy";
}

/**
 * Reads `20261020`, a spreadsheet's count of days, or a Unix time in seconds down to nanoseconds. The size of the
 * number shows which it is, since only one of them gives a plausible year.
 */
function parseNumericDate(text: string, wallClockToUtc: ToUtc): number {
  const compact = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d))?$/.exec(text);
  if (compact) {
    const [year = 0, month = 0, day = 0, ...time] = compact.slice(1).map((part) => Number(part ?? 0));
    return wallClockToUtc(midnight([year, month, day]) + sinceMidnight(time));
  }
  const number = Number(text.replace(",", "."));
  if (number > 20_000 && number < 80_000) return wallClockToUtc(SPREADSHEET_EPOCH + Math.round(number * 86_400) * 1000);
  const milliseconds = [number * 1000, number, number / 1e3, number / 1e6].find((ms) => ms > 1e11 && ms < 5e12);
  return Math.round(milliseconds ?? Number.NaN);
}

function parseWrittenDate(text: string, order: DateOrder | undefined, wallClockToUtc: ToUtc): number {
  const spelled = text
    .replace(/^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/, "$1-$2-$3t$4:$5:$6")
    .replace(/(?<![\d:.])(\d\d?) ?([ap]m)\b/, "$1:00 $2");
  const time = TIME.exec(spelled);
  const [written = "", period, hour = 0, minute = 0, second = 0, fraction = 0, half, zone, sign, hours, minutes = 0] =
    time ?? [];
  const day = parseDay(spelled.replace(written, " ").trim(), order);
  if (!day) return Number.NaN;

  const isAfternoon = half === "p" || period === "下午" || period === "午後";
  const hour24 = (half || period) && Number(hour) <= 12 ? (Number(hour) % 12) + (isAfternoon ? 12 : 0) : Number(hour);
  const milliseconds = Number(String(fraction).padEnd(3, "0").slice(0, 3));
  const wall = midnight(day) + sinceMidnight([hour24, Number(minute), Number(second)]) + milliseconds;
  if (sign) return wall - Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
  return zone ? wall - (ZONE_HOURS[zone] ?? 0) * 60 * MINUTE : wallClockToUtc(wall);
}

function parseDay(text: string, order: DateOrder | undefined): Day | undefined {
  const words = text.replace(FILLER, " ").match(/\d+|[a-z]+/g);
  if (words?.length !== 3) return undefined;
  const [first = "", second = "", third = ""] = words;
  if (first.length === 4 && /\d/.test(first)) return [Number(first), parseMonth(second), Number(third)];
  const year = fullYear(third);
  if (/[a-z]/.test(first)) return [year, parseMonth(first), Number(second)];
  if (/[a-z]/.test(second)) return [year, parseMonth(second), Number(first)];

  const dayFirst: Day = [year, Number(second), Number(first)];
  const monthFirst: Day = [year, Number(first), Number(second)];
  const settled = order ?? inferDateOrder(words.join("/"));
  if (settled) return settled === "dmy" ? dayFirst : monthFirst;
  if (Number(first) === Number(second) || Number.isNaN(midnight(dayFirst))) return dayFirst;
  throw new AmbiguousDate(`the date ${words.join(text.includes(".") ? "." : "/")} could be day first or month first`);
}

function parseMonth(word: string): number {
  return word.length < 3 ? Number(word) : MONTHS.findIndex((month) => month.startsWith(word)) + 1;
}

function fullYear(digits: string): number {
  if (digits.length === 2) return Number(digits) + (Number(digits) < 70 ? 2000 : 1900);
  return digits.length === 4 ? Number(digits) : Number.NaN;
}

/** NaN for a day that the calendar does not have, which `Date.UTC` would roll over. */
function midnight([year, month, day]: Day): number {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 ? date.getTime() : Number.NaN;
}

function sinceMidnight([hour = 0, minute = 0, second = 0]: number[]): number {
  return hour > 24 || minute > 59 || second > 60 ? Number.NaN : ((hour * 60 + minute) * 60 + second) * 1000;
}

/** How far the zone's clocks are ahead of UTC at an instant, in milliseconds. */
function zoneOffsets(timeZone: string): (instant: number) => number {
  if (timeZone === "UTC") return () => 0;
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  return (instant) => {
    if (Number.isNaN(instant)) return 0;
    const [, sign, ...parts] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
    return (sign === "-" ? -1 : 1) * sinceMidnight(parts.map(Number));
  };
}
