import type { Signal } from "../../core/records/signal.ts";
import type { Word, WordReader } from "./words.ts";

export type Written = Pick<Signal, "title" | "verbatim_excerpt">;

export interface Term {
  /** How much the text stresses it, before its rarity is known. */
  emphasis: number;
  /** How to show it in a reason; empty for a piece of a word. */
  text: string;
}

const LONGEST_TITLE = 300;
const LONGEST_BODY = 6000;
const MOST_BODY_WORDS = 400;
const PAIRED_BODY_WORDS = 60;
const TITLE_EMPHASIS = 2;
const PAIR_EMPHASIS = 0.5;
const PART_EMPHASIS = 0.7;

const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** Headings, bold labels, checklists, empty form fields and quotations: words that the author did not choose. */
const TEMPLATE_LINE = /^(?:#{1,6} .{0,60}$|\*\*[^*]{1,60}\*\*:?$|[-*] \[[ xX]\] |_No response_$|> )/;

export function ownWords({ verbatim_excerpt }: Written): string {
  return verbatim_excerpt
    .slice(0, LONGEST_BODY)
    .replace(COMMENT, " ")
    .split("\n")
    .filter((line) => !TEMPLATE_LINE.test(line.trim()))
    .join("\n");
}

export function readSignal(signal: Written, read: WordReader): { title: Word[]; body: Word[] } {
  return { title: read(signal.title.slice(0, LONGEST_TITLE)), body: read(ownWords(signal)).slice(0, MOST_BODY_WORDS) };
}

/** A signal's terms by their hashes. Changing how they are made takes a migration that has every signal regrouped. */
export function termsOf(signal: Written, read: WordReader): Map<number, Term> {
  const { title, body } = readSignal(signal, read);
  const terms = new Map<number, Term>();
  addField(terms, title, TITLE_EMPHASIS, title.length);
  addField(terms, body, 1, PAIRED_BODY_WORDS);
  return terms;
}

function addField(terms: Map<number, Term>, words: Word[], emphasis: number, paired: number): void {
  const repeats = new Map<number, number>();
  const add = (key: number, text: string, share: number): void => {
    const repeat = (repeats.get(key) ?? 0) + 1;
    repeats.set(key, repeat);
    // Each repeat adds less, so that a pasted log cannot drown the rest.
    const added = (emphasis * share) / repeat ** 1.5;
    const term = terms.get(key);
    if (term) term.emphasis += added;
    else terms.set(key, { emphasis: added, text });
  };
  for (const [position, word] of words.entries()) {
    add(hash(word.stem), word.text, 1);
    for (const part of word.parts) add(hash(part), "", PART_EMPHASIS);
    const previous = position < paired ? words[position - 1] : undefined;
    if (previous) add(hash(`${previous.stem} ${word.stem}`), "", PAIR_EMPHASIS);
  }
}

/** FNV-1a, as a signed 32-bit number that fits an `integer` column in both databases. */
function hash(text: string): number {
  let value = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}
