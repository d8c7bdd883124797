import { TELLING, weightOf } from "../../../domain/reports/common-words.ts";
import {
  blankRanges,
  PHRASE_WORDS,
  type Range,
  rangeOfEach,
  readPhrases,
  readWords,
  type Word,
} from "../../../domain/reports/words.ts";
import { Claim, type Lookup } from "./fingerprints.ts";
import { findQuoted, type Quoted } from "./layout.ts";

/**
 * How near a text is to what was forgotten, which decides how much it takes to call a match a quotation. A `record` is
 * a decision, a review or the like about the forgotten report's own problem.
 */
export type Nearness = "record" | "thread" | "elsewhere";

/**
 * What a match must weigh to be no coincidence: nine words with one telling word among them, or six with two. Less will
 * do in the same thread, and between quotation marks.
 */
const NO_COINCIDENCE = 12;
const LIKELY = 10;
/** A match that makes up this share of a quoted line, or of a whole text, stands for all of it. */
const MOST_OF_LINE = 0.6;
export const MOST_OF_TEXT = 0.8;

interface Reading {
  words: Word[];
  /** For each word that is in a forgotten phrase, whose it is. */
  claims: Array<Claim | undefined>;
  quotedIn: Array<Quoted | undefined>;
  nearness: Nearness;
}

/** Blanks whatever repeats forgotten words, whatever its case, punctuation and line breaks. */
export function eraseQuotations(text: string, lookup: Lookup, nearness: Nearness): string {
  const words = readWords(text);
  const claims = claimWords(text, words, lookup, nearness);
  if (claims.length === 0) return text;
  const reading = { words, claims, quotedIn: rangeOfEach(words, findQuoted(text)), nearness };
  const quotations = [...matchedRuns(reading)].flatMap((run) => findQuotation(reading, run) ?? []);
  return blankRanges(
    text,
    quotations.map(({ start, end }) => ({ start: words[start]?.start ?? 0, end: words[end - 1]?.end ?? 0 })),
  );
}

function claimWords(text: string, words: Word[], lookup: Lookup, nearness: Nearness): Reading["claims"] {
  const claims: Reading["claims"] = [];
  for (const { key, start, end } of readPhrases(text, words, nearness === "record")) {
    const claim = lookup(key);
    if (claim === undefined) continue;
    for (let at = start; at < end; at++) {
      // A phrase that runs from a form's text into the answer must not make the form's words the writer's own.
      if (claims[at] !== Claim.others && (claim === Claim.others || claim > (claims[at] ?? -1))) claims[at] = claim;
    }
  }
  return claims;
}

/** The stretches of matched words, by their numbers. One ends where a block quotation starts or ends. */
function* matchedRuns({ claims, quotedIn }: Reading): Generator<Range> {
  const isInBlock = (at: number): boolean => quotedIn[at]?.form === "block";
  for (let start = 0; start < claims.length; start++) {
    if (claims[start] === undefined) continue;
    let end = start + 1;
    while (claims[end] !== undefined && isInBlock(end) === isInBlock(start)) end++;
    yield { start, end };
    start = end - 1;
  }
}

/** The words to blank for a run, or undefined if the text's writer may have come to them alone. */
function findQuotation(reading: Reading, run: Range): Range | undefined {
  const { words, quotedIn, nearness } = reading;
  const length = run.end - run.start;
  if (nearness === "record") return weigh(reading, run, Claim.pasted) > 0 ? run : undefined;

  const form = quotedIn[Math.floor((run.start + run.end) / 2)]?.form;
  const lines = widenToQuoted(reading, run);
  if (form && length >= MOST_OF_LINE * (lines.end - lines.start) && fillsQuotation(reading, run, form)) return lines;
  if (form && weigh(reading, run, Claim.unchecked) >= LIKELY) return run;
  const isUnmarkedCopy =
    length >= PHRASE_WORDS && weigh(reading, run, Claim.own) >= (nearness === "thread" ? LIKELY : NO_COINCIDENCE);
  if (!isUnmarkedCopy) return undefined;
  return length >= MOST_OF_TEXT * words.length ? run : withoutSharedEnds(reading, run);
}

/** Whether a run that is most of a quotation shows it to be a quotation of the forgotten text. */
function fillsQuotation(reading: Reading, run: Range, form: Quoted["form"]): boolean {
  const inThread = reading.nearness === "thread";
  // People put error messages between quotation marks, so only a block in the same thread claims pasted words.
  if (form === "block" && inThread) return weigh(reading, run, Claim.pasted) > 0;
  return weigh(reading, run, Claim.unchecked) >= (inThread || form === "block" ? PHRASE_WORDS : TELLING + 2);
}

/** Common words alone never reach `LIKELY`, since whole sentences of them are said by everyone. */
function weigh({ words, claims }: Reading, { start, end }: Range, least: Claim): number {
  let [common, telling] = [0, 0];
  for (let at = start; at < end; at++) {
    const weight = (claims[at] ?? -1) >= least ? weightOf(words[at]?.key ?? "") : 0;
    if (weight > 1) telling += weight;
    else common += weight;
  }
  return telling + Math.min(common, NO_COINCIDENCE - TELLING);
}

/** Takes in the rest of the quoted lines at both ends, where a word may have been changed or left out. */
function widenToQuoted({ quotedIn, claims }: Reading, run: Range): Range {
  let { start, end } = run;
  while (quotedIn[start] && quotedIn[start - 1] === quotedIn[start] && claims[start - 1] === undefined) start--;
  while (quotedIn[end] && quotedIn[end] === quotedIn[end - 1] && claims[end] === undefined) end++;
  return { start, end };
}

/** A stack trace or a form beside the repeated words may be the later writer's own. */
function withoutSharedEnds({ claims }: Reading, run: Range): Range {
  let { start, end } = run;
  while (claims[start] !== Claim.own) start++;
  while (claims[end - 1] !== Claim.own) end--;
  return { start, end };
}
