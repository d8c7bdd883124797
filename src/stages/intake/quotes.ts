import { escapeRegExp } from "../../core/text.ts";
import type { Eraser } from "../../store/signals/erase-quotes.ts";

const ERASED_NOTE = "[erased]";
/** This many words in a row count as a quotation. Each Chinese or Japanese character is a word. */
const QUOTED_WORDS = 5;
/** A line of 3 or 4 words also counts, when it is repeated whole. */
const SHORTEST_LINE = 3;
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|(?:(?![\u3040-\u30ff\u3400-\u9fff])[\p{L}\p{N}])+/gu;

const wordsIn = (text: string): string[] => (text.match(WORD) ?? []).map((word) => word.toLowerCase());

/** Blanks whatever repeats one of `texts`, whatever its case, punctuation and line breaks. */
export function quoteEraser(texts: readonly string[]): Eraser {
  const phrases = new Set<string>();
  for (const text of texts) {
    const words = wordsIn(text);
    for (let end = QUOTED_WORDS; end <= words.length; end++)
      phrases.add(words.slice(end - QUOTED_WORDS, end).join(" "));
    for (const line of text.split("\n").map(wordsIn)) {
      if (line.length >= SHORTEST_LINE && line.length < QUOTED_WORDS) phrases.add(line.join(" "));
    }
  }
  return (text) => {
    const found = [...text.matchAll(WORD)];
    const words = found.map(([word]) => word.toLowerCase());
    let [result, position, quotedUntil] = ["", 0, -1];
    for (const [start, { 0: word, index }] of found.entries()) {
      const wasQuoted = start < quotedUntil;
      for (let end = start + SHORTEST_LINE; end <= Math.min(start + QUOTED_WORDS, words.length); end++) {
        if (phrases.has(words.slice(start, end).join(" "))) quotedUntil = Math.max(quotedUntil, end);
      }
      if (start >= quotedUntil) continue;
      if (!wasQuoted) result += text.slice(position, index) + ERASED_NOTE;
      position = index + word.length;
    }
    return result + text.slice(position);
  };
}

/** Blanks each of `names` where it stands as a word of its own. */
export function nameEraser(names: readonly string[]): Eraser {
  if (names.length === 0) return (text) => text;
  const escaped = [...names].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(`(?<![\\w[-])@?(?:${escaped.join("|")})(?![\\w-])`, "gi");
  return (text) => text.replace(pattern, ERASED_NOTE);
}
