import type { Signal } from "../../core/records/signal.ts";
import type { Match } from "./matches.ts";
import { readSignal, type Written } from "./terms.ts";
import type { Word, WordReader } from "./words.ts";

export type Joinable = Written & Pick<Signal, "kind">;

/** Below this likeness nothing joins, so the other signal need not be read. */
export const LEAST_LIKENESS = 0.15;
const TITLED_LIKENESS = 0.4;
const SAME_TITLE_LIKENESS = 0.6;
const COPY_LIKENESS = 0.9;
const SHORT_TITLED_WORDS = 25;
const SHORT_MESSAGE_WORDS = 80;

/** Why one fix would plainly settle both signals, or null where a person has to judge. */
export function groundsToJoin(a: Joinable, b: Joinable, match: Match, read: WordReader): string | null {
  const [first, second] = [readSignal(a, read), readSignal(b, read)];
  const [wordsA, wordsB] = [first.title.concat(first.body), second.title.concat(second.body)];
  const shared = sharedStems(wordsA, wordsB);
  if (shared < 2) return null;
  if (spelling(wordsA) === spelling(wordsB)) return "the same words";

  const bothTitled = first.title.length > 0 && second.title.length > 0;
  if (bothTitled ? isSeries(first.title, second.title) : isSeries(wordsA, wordsB)) return null;

  const longest = Math.max(wordsA.length, wordsB.length);
  if (longest <= (bothTitled ? SHORT_TITLED_WORDS : SHORT_MESSAGE_WORDS)) {
    if (match.score >= (bothTitled ? TITLED_LIKENESS : LEAST_LIKENESS)) return "a short report on the same thing";
  }
  if (!bothTitled) return match.likeness >= COPY_LIKENESS ? "nearly the same text" : null;
  const sameTitle = spelling(first.title) === spelling(second.title);
  return sameTitle && match.likeness >= SAME_TITLE_LIKENESS ? "the same title and much the same text" : null;
}

function spelling(words: Word[]): string {
  return words.map((word) => word.stem).join(" ");
}

function sharedStems(a: Word[], b: Word[]): number {
  const stems = new Set(a.map((word) => word.stem));
  return b.filter((word) => stems.delete(word.stem)).length;
}

/** One sentence with other things filled in, such as "Upgrade react to 19" and "Upgrade vite to 7". */
function isSeries(a: Word[], b: Word[]): boolean {
  if (a.length !== b.length) return false;
  const differing = a.filter((word, position) => word.stem !== b[position]?.stem).length;
  return differing > 0 && differing <= 2 && sharedStems(a, b) === a.length - differing;
}
