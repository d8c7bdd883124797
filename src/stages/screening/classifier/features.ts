import { hashText } from "../../../domain/reports/keywords.ts";
import type { ParsedText } from "../../../domain/reports/parse-text.ts";

/** Features are hashed into this many buckets, so the stored weights have a bounded size and hold nobody's words. */
const BUCKETS = 1 << 20;
const OPENING_WORDS = 12;

/** Mixes the high bits into the low ones, which are those that choose the bucket. */
function hash(text: string, seed?: number): number {
  const value = hashText(text, seed);
  return value ^ (value >>> 15);
}

/** Words and word pairs, with how much each counts. A title's words, and a body's first, are features of their own too. */
export function extractFeatures({ titleWords, bodyWords, labels, markup }: ParsedText): Map<number, number> {
  const features = new Map<number, number>();
  const add = (words: readonly string[], place: string, weight: number): void => {
    const seed = hash(place);
    let previous = ~seed;
    for (const word of words) {
      const single = hash(word, seed);
      features.set(single & (BUCKETS - 1), weight).set(hash(word, previous) & (BUCKETS - 1), weight);
      previous = single;
    }
  };
  add(bodyWords, "text", 1);
  add(markup(), "markup", 0.5);
  add(titleWords, "text", 1.5);
  add(titleWords, "title", 3);
  add(bodyWords.filter((word) => word !== "\n").slice(0, OPENING_WORDS), "opening", 1.5);
  add(labels, "label", 4);
  return features;
}
