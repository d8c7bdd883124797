/** This many words in a row are a quotation, and no coincidence. A CJK character counts as half a word. */
const WORDS = 8;
const TOKEN =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|(?:(?![\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}])[\p{L}\p{N}])+/gu;
const CJK = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]$/u;

export function normalizedWords(text: string): string[] {
  const plain = text.replace(/\\[nrt]/g, " ").normalize("NFKC");
  return plain.toLowerCase().match(TOKEN) ?? [];
}

/** Every run of words that is long enough to be a quotation, whatever its case, punctuation and line breaks. */
export function quotablePhrases(text: string): string[] {
  const tokens = normalizedWords(text);
  const weights = tokens.map((token) => (CJK.test(token) ? 0.5 : 1));
  const phrases: string[] = [];
  let start = 0;
  let weight = 0;
  for (const [end, added] of weights.entries()) {
    weight += added;
    while (weight >= WORDS) {
      phrases.push(tokens.slice(start, end + 1).join(" "));
      weight -= weights[start++] ?? 1;
    }
  }
  return phrases;
}
