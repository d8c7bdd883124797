/** A piece of a text, from `start` up to `end`. */
export interface Range {
  start: number;
  end: number;
}

/** `key` is the word without its case, accents and apostrophes. */
export interface Word extends Range {
  key: string;
}

/** Some words in a row, from the word numbered `start` up to `end`. `key` joins their keys. */
export type Phrase = Word;

export const ERASED_NOTE = "[erased]";
export const PHRASE_WORDS = 5;
/** A shorter sentence could be found from its fingerprint by trying every pair of words. */
const SHORTEST_SENTENCE = 3;

/** These scripts have no spaces, so each character is read as a word. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const LETTERS = String.raw`[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]{1,100}`;
const JOINER = String.raw`['’ʼ\p{Cf}]|&(?:apos|rsquo|#0?39|#x27|#8217);`;
const TAGS = "a|b|i|u|p|q|s|br|em|strong|span|div|code|pre|blockquote|aside|li|ul|ol|h[1-6]|font|mark";
/** What a program adds to a text when it quotes, escapes or redacts it. */
const MARKUP = String.raw`<\/?(?:${TAGS})(?:\s[^<>]{0,500})?\/?>|\[\/?(?:quote|QUOTE)[^\[\]\n]{0,200}\]|\[(?:erased|redacted: [^\[\]]{1,40})\]|&#?\w{1,8};|\\[nrt]`;
const TOKEN = new RegExp(
  String.raw`(${MARKUP})|[[${UNSPACED}]&&[\p{L}\p{N}]]\p{M}{0,4}|${LETTERS}(?:(?:${JOINER})${LETTERS}){0,20}`,
  "gv",
);
const IGNORED = new RegExp(String.raw`${JOINER}|[\u0300-\u036f]`, "gu");
const SENTENCE_BREAK = /[\n<.!?:;()[\]"“”„«»「」『』。！？：；]|\s['‘]|['’](?:\W|$)|&quot;/;

export function wordKey(word: string): string {
  return (/^\w+$/.test(word) ? word : word.normalize("NFKD").replace(IGNORED, "")).toLowerCase();
}

export function readWords(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: word, 1: markup, index } of text.matchAll(TOKEN)) {
    if (!markup) words.push({ key: wordKey(word), start: index, end: index + word.length });
  }
  return words;
}

export function joinKeys(words: readonly Word[], start = 0, end: number = words.length): string {
  let key = words[start]?.key ?? "";
  for (let at = start + 1; at < end; at++) key += ` ${words[at]?.key}`;
  return key;
}

/**
 * Every five words in a row, and every line or sentence of three or four. With `anyShort`, every three or four words in
 * a row count too.
 */
export function* readPhrases(text: string, words: readonly Word[], anyShort = false): Generator<Phrase> {
  let [line, sentence] = [0, 0];
  for (let end = 1; end <= words.length; end++) {
    const gap = end < words.length ? text.slice(words[end - 1]?.end, words[end]?.start) : "\n";
    const endsSentence = gap !== " " && SENTENCE_BREAK.test(gap);
    const endsLine = endsSentence && gap.includes("\n");
    for (let start = Math.max(0, end - PHRASE_WORDS); start <= end - SHORTEST_SENTENCE; start++) {
      const isWhole = (endsSentence && start === sentence) || (endsLine && start === line);
      if (end - start === PHRASE_WORDS || isWhole || anyShort) yield { key: joinKeys(words, start, end), start, end };
    }
    if (endsSentence) sentence = end;
    if (endsLine) line = end;
  }
}

/** For each word, the one of `ranges` in which it starts. They are in order and do not overlap. */
export function rangeOfEach<Found extends Range>(
  words: readonly Word[],
  ranges: readonly Found[],
): Array<Found | undefined> {
  let at = 0;
  return words.map(({ start }) => {
    while ((ranges[at]?.end ?? Number.POSITIVE_INFINITY) <= start) at++;
    const range = ranges[at];
    return range && range.start <= start ? range : undefined;
  });
}

/** Puts one note in place of each range, or of several that overlap. */
export function blankRanges(text: string, ranges: readonly Range[]): string {
  let [result, position] = ["", -1];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    if (start > position) result += text.slice(Math.max(position, 0), start) + ERASED_NOTE;
    // Half a fence would turn the rest of the message into code.
    if (text.slice(Math.max(position, start), end).split("```").length % 2 === 0) result += " ```";
    position = Math.max(position, end);
  }
  return result + text.slice(Math.max(position, 0));
}
