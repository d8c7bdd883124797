import type { Reading } from "../../../domain/reports/reading.ts";

/** Features are hashed, so what is learnt has a fixed greatest size and holds nobody's words. */
const BUCKETS = 1 << 20;
const OPENING_WORDS = 12;

/** FNV-1a. */
function hash(text: string, seed: number): number {
  let value = seed;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 16777619);
  return value ^ (value >>> 15);
}

/** Words and word pairs, with how much each counts. A title's words, and a body's first, are features of their own too. */
export function featuresOf({ titleWords, bodyWords, labels, markup }: Reading): Map<number, number> {
  const features = new Map<number, number>();
  const add = (words: readonly string[], place: string, weight: number): void => {
    const seed = hash(place, 0x811c9dc5);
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
