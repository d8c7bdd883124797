import { escapeRegExp } from "../../../core/text.ts";
import { weightOf } from "../../../domain/reports/common-words.ts";
import { blankRanges, ERASED_NOTE, type Range } from "../../../domain/reports/words.ts";
import type { Eraser } from "../../../store/signals/erase-quotes.ts";
import { ATTRIBUTION } from "./layout.ts";

const NAME_PART = /@?[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_.#-]{0,60}[\p{L}\p{M}\p{N}_])?/gu;
const MOST_PARTS = 3;
const QUOTE_TAG = /(?:\[quote=|data-username=)["']?$/i;

/** Blanks each of `names` where it stands as a word of its own. */
export function nameEraser(names: Iterable<string>): Eraser {
  const escaped = [...names].sort((a, b) => b.length - a.length).map(escapeRegExp);
  if (escaped.length === 0) return (text) => text;
  const pattern = new RegExp(`(?<![\\w[-])@?(?:${escaped.join("|")})(?![\\w-])`, "gi");
  return (text) => text.replace(pattern, ERASED_NOTE);
}

/** How a name is looked for in its owner's threads: one that is an everyday word, such as "will", only as an @mention. */
export function spellingInThread(name: string): string {
  return /^[a-z]+$/i.test(name) && weightOf(name.toLowerCase()) === 1 ? `@${name}` : name;
}

/**
 * Blanks the names for which `isForgotten` holds. Only their fingerprints are known, so it tries whatever could be a
 * name: a mention, a word with a digit or a dash, capitalised words in a row, and the writer of a quotation. In the
 * forgotten person's own thread it tries every word.
 */
export function eraseNames(text: string, isForgotten: (name: string) => boolean, inThread: boolean): string {
  const found: Range[] = [];
  for (const { 0: line, index: offset } of text.matchAll(/[^\n]+/g)) {
    const namesWriter = line.length < 300 && ATTRIBUTION.test(line);
    const parts = [...line.matchAll(NAME_PART)];
    for (const [first, { 0: opening, index: start }] of parts.entries()) {
      const isNamed =
        namesWriter || opening.startsWith("@") || QUOTE_TAG.test(line.slice(Math.max(0, start - 16), start));
      if (!isNamed && !inThread && /^\p{Ll}+$/u.test(opening)) continue;
      for (const { 0: last, index } of parts.slice(first, first + MOST_PARTS)) {
        const name = line.slice(start, index + last.length);
        const isCandidate = isNamed || (inThread ? spellingInThread(name) === name : looksLikeName(name));
        if (isCandidate && isForgotten(name)) found.push({ start: offset + start, end: offset + start + name.length });
      }
    }
  }
  return blankRanges(text, found);
}

function looksLikeName(name: string): boolean {
  if (name.includes(" ")) return /^\p{Lu}\S*(?: \p{Lu}\S*)+$/u.test(name);
  return /\p{L}/u.test(name) && /\P{L}/u.test(name);
}
