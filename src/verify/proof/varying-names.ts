import type { Results, TestRef } from "./results.ts";

/**
 * Gives tests the ids that they have in `reference`, a run of the same test code, where their names hold something
 * that differs in every run: a time, a port, an address or a temporary folder.
 */
export function alignNames(results: Results, reference: Results): Results {
  const lost = [...reference.tests.values()].filter(({ id }) => !results.tests.has(id));
  const tests = [...results.tests.values()].map((test) => {
    if (reference.tests.has(test.id)) return test;
    const index = lost.findIndex((other) => isSameButForChance(test, other));
    const [{ id, name } = test] = index < 0 ? [] : lost.splice(index, 1);
    return { ...test, id, name };
  });
  return { ...results, tests: new Map(tests.map((test) => [test.id, test])) };
}

function isSameButForChance(one: TestRef, other: TestRef): boolean {
  if (one.file !== other.file) return false;
  const [words = [], otherWords = []] = [one, other].map(({ name }) => name.split(/[^\p{L}\p{N}]+/u));
  return (
    words.length === otherWords.length &&
    words.every((word, at) => word === otherWords[at] || looksRandom(word) || looksRandom(otherWords[at] ?? ""))
  );
}

/** It has a digit, is a short run of hex, has capitals inside, or has more consonants in a row than words do. */
function looksRandom(word: string): boolean {
  return /\d|^[a-f]{4,}$|[A-Z].*[A-Z]|[^aeiouy]{4}/.test(word);
}
