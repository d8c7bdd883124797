const ODD =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
  /[\u00a0\u00ab\u00bb\u2000-\u200f\u2018-\u201f\u202f\u205f\u2060\u3000\u300c-\u3011\ufeff\uff01-\uff0b\uff0d-\uff1a\uff1c-\uff5e]|&(?:quot|nbsp|#34|[lg]t);|\x1b\[[\d;]{0,20}m/g;

/**
 * Spells odd spaces, curly quotes and full-width forms in ASCII. The length stays the same, so a position in the result
 * is also one in `text`. The Chinese comma and semicolon stay, because no value runs on past them.
 */
export function foldPunctuation(text: string): string {
  return text.replace(ODD, (odd) => {
    if (odd === "&quot;" || odd === "&#34;") return '"'.padStart(odd.length, "\\");
    if (odd === "&lt;") return "   <";
    if (odd === "&gt;") return ">   ";
    if (/[\u2018-\u201b]/.test(odd)) return "'";
    if (/[«»\u201c-\u201f\u300c-\u3011]/.test(odd)) return '"';
    return odd >= "\uff01" ? odd.normalize("NFKC") : " ".repeat(odd.length);
  });
}

/** What a sticky pattern matches at `position`. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** At most `length` characters before `position`. */
export function textBefore(text: string, position: number, length: number): string {
  return text.slice(Math.max(0, position - length), position);
}

/** Whether `position` is inside a note, whose words must not introduce what follows it. */
export function isInNote(text: string, position: number): boolean {
  return /\[redacted: [\w' -]*$/.test(textBefore(text, position, 40));
}

/** `getAPIKey_v2` gives get, api, key, v and 2. */
export function splitIdentifier(identifier: string): string[] {
  const words = identifier.match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-zß-ÿ]+|\d+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
