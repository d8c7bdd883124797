// Chat apps write dates in the phone's language. These patterns find them, and respell them for `dateReader`.

const MORNING =
  /a\.?\s?m\.?|上午|午前|오전|凌晨|清晨|早上|半夜|vorm\.|vormittags|morgens|nachts|da manhã|da madrugada|de la mañana|de la madrugada|ก่อนเที่ยง/;
const AFTERNOON =
  /p\.?\s?m\.?|下午|午後|오후|中午|傍晚|晚上|nachm\.|nachmittags|mittags|abends|meio-dia|da tarde|da noite|de la tarde|de la noche|หลังเที่ยง/;
const PERIOD = `(?:${MORNING.source}|${AFTERNOON.source})`;
const IS_AFTERNOON = new RegExp(`(?<![a-z])(?:${AFTERNOON.source})`, "i");
const HAS_PERIOD = new RegExp(PERIOD, "i");

/** A time of day in 12 or 24 hours, such as `3:34:09 PM`, `下午3:34` or `15.34`. */
export const CLOCK = String.raw`(?:${PERIOD}\s?)?\d\d?(?:[:.]|\sh\s)\d\d(?:[:.]\d\d)?(?:\s?(?:${PERIOD}|น\.|Uhr))?`;
/** A date in numbers, such as `14/10/26`, `2026. 10. 14.` or `2026年10月14日`. */
export const DAY = String.raw`\d{1,4}[-/.年년]\s?\d\d?[-/.月월]\s?\d{1,4}[.日일]?(?:\s(?:BE|พ\.ศ\.))?`;

const BUDDHIST_YEARS_AHEAD = 543;
/** These apps date from 2009, which is 2552 in Thailand. So a year of two digits from 52 on is a Buddhist one. */
const FIRST_BUDDHIST_YEAR = 2552;

/** Removes the invisible marks that set the direction of text, which phones put around dates, names and numbers. */
export function withoutMarks(text: string): string {
  return text.replace(/[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g, "");
}

/** Gives, for example, `14/10/2026 3:34 pm`. The order of day and month is left as it was written. */
export function respellStamp(day: string, clock: string): string {
  const [hour, ...rest] = clock.match(/\d+/g) ?? [];
  const half = IS_AFTERNOON.test(clock) ? " pm" : HAS_PERIOD.test(clock) ? " am" : "";
  return `${respellDay(day, /오[전후]/.test(clock))} ${[hour, ...rest].join(":")}${half}`;
}

function respellDay(day: string, isKorean: boolean): string {
  const [first = "", second, third] = day.match(/\d+/g) ?? [];
  // With only two numbers, the month is a word.
  if (third === undefined) return day;
  const isYearFirst = first.length === 4 || (isKorean && third.length < 4);
  return isYearFirst ? `${westernYear(first)}/${second}/${third}` : `${first}/${second}/${westernYear(third)}`;
}

function westernYear(digits: string): string {
  const isShort = digits.length === 2;
  const buddhist = Number(isShort ? `25${digits}` : digits);
  if (buddhist >= FIRST_BUDDHIST_YEAR) return String(buddhist - BUDDHIST_YEARS_AHEAD);
  return isShort ? `20${digits}` : digits;
}
