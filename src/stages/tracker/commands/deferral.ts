import { DAY_MS, instantOf, laterBy } from "../../../core/time/period.ts";
import { Mistake } from "./refusal.ts";

interface Deferral {
  trigger: { review_on?: string; review_at_people?: number; review_at_release?: string };
  /** What is left of the words. */
  reason: string;
}

interface Now {
  /** As YYYY-MM-DD, in the project's time zone. */
  today: string;
  /** How many have reported the problem. */
  people: number;
}

const DAYS: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 };

const LEAD = /^(?:(?:until|till|to|for|in|at)\s+)?(?:the\s+)?/i;
const DATE = /^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b/;
const PERIOD = /^(\d{1,4}|an?(?= )|one(?= )) ?(d|days?|w|weeks?|mo?|months?|y|years?)\b/i;
const REPORTS = /^(?:(\d{1,6}) )?(more )?(?:reports?|reporters?|people)\b/i;
const RELEASE = /^(?:next release|(v\d+(?:\.\d+)+))\b/i;

/** Reads `2027-01-31`, `3 weeks`, `5 more reports`, `v2.0` or `next release`, each with or without "until" or "for". */
export function parseDeferral(words: string, now: Now): Deferral {
  const text = words.replace(LEAD, "");
  const found = readTrigger(text, now);
  if (found) return { trigger: found.trigger, reason: text.slice(found.length).replace(/^[\s:,;.–—-]+/, "") };
  // "Until spring" or "3 fortnights" would otherwise pass for a reason, and the problem would never come back.
  if (/^\d|^(?:until|till)\b/i.test(words)) throw new Mistake("Hearsay cannot tell until when.");
  return { trigger: {}, reason: words };
}

function readTrigger(
  text: string,
  { today, people }: Now,
): (Pick<Deferral, "trigger"> & { length: number }) | undefined {
  const [date] = DATE.exec(text) ?? [];
  if (date) {
    if (!date.includes("-") || !instantOf(date, today)) throw new Mistake("That is no date of the form YYYY-MM-DD.");
    return { trigger: onDate(date, today), length: date.length };
  }
  const [period, amount = "", unit = ""] = PERIOD.exec(text) ?? [];
  if (period) {
    const days = (/\d/.test(amount) ? Number(amount) : 1) * (DAYS[unit.charAt(0).toLowerCase()] ?? 0);
    return { trigger: onDate(laterBy(today, days * DAY_MS).slice(0, 10), today), length: period.length };
  }
  const [reports, number, more] = REPORTS.exec(text) ?? [];
  if (reports && (number || more)) {
    // A total that is reached already waits for the next report.
    const wanted = (more ? people : 0) + Number(number ?? 1);
    return { trigger: { review_at_people: Math.max(wanted, people + 1) }, length: reports.length };
  }
  const [release, version = "next"] = RELEASE.exec(text) ?? [];
  return release ? { trigger: { review_at_release: version }, length: release.length } : undefined;
}

function onDate(review_on: string, today: string): Deferral["trigger"] {
  // A year of five digits starts with a plus sign, and so sorts before today.
  if (review_on <= today) throw new Mistake("The date has to be in the future.");
  return { review_on };
}
