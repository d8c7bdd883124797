import { Critical, type Kind } from "../../../core/records/signal.ts";
import { type ParsedText, splitWords, stem } from "../parse-text.ts";
import { findCriticalClaim, unfencedPaste } from "./critical.ts";
import { ENGLISH_CUES } from "./cues-en.ts";
import { CHINESE_CUES } from "./cues-zh.ts";
import { findPhrases, type PhraseTree, phraseTree } from "./phrases.ts";

/** A `complaint` says nothing of the kind, but shows that a message is more than a `pleasantry`. */
type Sign = Exclude<Kind, "other"> | Critical | "pleasantry" | "complaint";

interface Cue {
  sign: Sign;
  weight: number;
}

export type CueList = ReadonlyArray<readonly [Cue, patterns: string]>;
export type Lexicon = PhraseTree<Cue>;
export type CueScores = Record<Sign | "pleasantTitle", number>;

const TITLE_WEIGHT = 1.5;
/** A cue this many words in counts half: later lines are mostly answers, logs and templates. */
const HALF_WEIGHT_AT = 120;
/** A text with no title opens with its point, which ends with the line that holds this many words. */
const OPENING_WORDS = 15;
const AFTER_OPENING = 0.5;

/** What a maintainer's label or an author's tag, such as `[Bug]`, says outright. */
const TAGS: ReadonlyArray<readonly [Sign, RegExp]> = [
  ["bug_candidate", /(?<!not[ -]a[ -])\b(?:bug|defect|regression|crash|ice)\b|錯誤|错误|缺陷/i],
  ["feature_request", /\b(?:enhancement|feature|feat|proposal|rfc|idea|suggestion|wishlist)\b|建議|建议|需求/i],
  ["question", /\b(?:question|how-?to|q&a)\b|^support$|提問|提问|求助/i],
  [
    "security",
    /^(?:(?:type|kind|[ti])\W{1,3})?\W*(?:security(?: (?:bug|issue|report))?|vulnerability|[资資]安|漏洞)\W*$/i,
  ],
  ["data_loss", /\bdata[ -]?loss\b/i],
];
const LABEL_WEIGHT = 8;
const TITLE_TAG_WEIGHT = 4;
const TITLE_TAG = /^\s*(?:[[【(]([^\]】)]{1,30})[\]】)]|([^:：]{1,20})[:：])/;

/** In a tracker, a title such as "Add X" is a request, and "How do I X" a question. */
const TITLE_OPENINGS: ReadonlyArray<readonly [Sign, RegExp]> = [
  [
    "feature_request",
    /^(?:add|allow|support|implement|provide|make|enable|introduce|expose|improve|remove|rename|replace|consider|use|create|extend|move|convert|document|deprecate|let|include|offer)\s/i,
  ],
  ["question", /^(?:how|what|where|which|is|are|does|do|can)\s/i],
];
const OPENING_WEIGHT = 2.5;

let builtLexicon: Lexicon | undefined;

/** Built on first use and then kept, since spelling out every phrase takes about a tenth of a second. */
export function loadLexicon(): Lexicon {
  builtLexicon ??= phraseTree([...ENGLISH_CUES, ...CHINESE_CUES]);
  return builtLexicon;
}

export function scoreCues(lexicon: Lexicon, reading: ParsedText): CueScores {
  const { title, labels, titleWords, bodyWords } = reading;
  const signs: CueScores = {
    bug_candidate: 0,
    feature_request: 0,
    question: 0,
    pleasantry: 0,
    pleasantTitle: 0,
    complaint: 0,
    security: 0,
    data_loss: 0,
    money: 0,
  };
  for (const { sign, weight } of findPhrases(lexicon, titleWords).keys()) signs[sign] += weight * TITLE_WEIGHT;
  signs.pleasantTitle = signs.pleasantry / TITLE_WEIGHT;
  const openingEnd = title === "" ? bodyWords.indexOf("\n", OPENING_WORDS) : -1;
  for (const [{ sign, weight }, position] of findPhrases(lexicon, bodyWords)) {
    const share = openingEnd >= 0 && position > openingEnd ? AFTER_OPENING : 1;
    signs[sign] += (share * weight) / (1 + position / HALF_WEIGHT_AT);
  }
  if (findCritical(signs) || unfencedPaste(reading.body) !== "") {
    // A matching phrase may be denied, as in "no data loss", so the few texts with one are read again, clause by
    // clause.
    const claim = findCriticalClaim(lexicon, reading);
    for (const critical of Critical.options) signs[critical] = Number(critical === claim);
  }
  const [, bracketed, prefixed] = TITLE_TAG.exec(title) ?? [];
  const titleTag = bracketed ?? prefixed;
  for (const [sign, pattern] of TAGS) {
    if (labels.some((label) => pattern.test(label))) signs[sign] += LABEL_WEIGHT;
    if (titleTag && pattern.test(titleTag)) signs[sign] += TITLE_TAG_WEIGHT;
  }
  for (const [sign, pattern] of TITLE_OPENINGS) if (pattern.test(title)) signs[sign] += OPENING_WEIGHT;
  // A hole, a loss or a wrong charge is a fault, whether or not its reporter calls it one.
  if (findCritical(signs)) signs.bug_candidate += 2;
  return signs;
}

/** Whether the text names a kind of security hole at all. It need not claim one, as "Prevent XSS in titles" does not. */
export function mentionsSecurity(text: string): boolean {
  return [...findPhrases(loadLexicon(), splitWords(text).map(stem)).keys()].some(({ sign }) => sign === "security");
}

export function findCritical(signs: CueScores): Critical | null {
  return Critical.options.find((critical) => signs[critical] > 0) ?? null;
}
