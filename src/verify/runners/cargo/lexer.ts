const OPENING = /\/\/|\/\*|(?<![\p{L}\p{N}_])[bc]?r#{0,255}"|["']/gu;
/** Any other quote starts a lifetime or a label. */
const CHARACTER = /'(?:[^'\\\n]|\\u\{[\da-fA-F_]{1,12}\}|\\x[\da-fA-F]{2}|\\.)'/uy;

/** Rust source of the same length, with spaces for its comments and tildes for its literals. */
export function maskRust(source: string): string {
  const opening = new RegExp(OPENING);
  let masked = "";
  for (let found = opening.exec(source); found; found = opening.exec(source)) {
    const [token] = found;
    const end = endOf(token, source, found.index);
    if (end === undefined) continue;
    masked += source.slice(masked.length, found.index) + (token.startsWith("/") ? " " : "~").repeat(end - found.index);
    opening.lastIndex = end;
  }
  return masked + source.slice(masked.length);
}

function endOf(token: string, source: string, start: number): number | undefined {
  const inside = start + token.length;
  if (token === "/*") return endOfBlockComment(source, inside);
  if (token === '"') return endOfString(source, inside);
  if (token === "'") {
    const character = new RegExp(CHARACTER);
    character.lastIndex = start;
    return character.test(source) ? character.lastIndex : undefined;
  }
  const closing = token === "//" ? "\n" : `"${token.replace(/[^#]/g, "")}`;
  const at = source.indexOf(closing, inside);
  return at < 0 ? source.length : at + closing.length;
}

/** Block comments nest. */
function endOfBlockComment(source: string, inside: number): number {
  let at = inside;
  for (let depth = 1; depth > 0 && at < source.length; ) {
    const step = Number(source.startsWith("/*", at)) - Number(source.startsWith("*/", at));
    depth += step;
    at += step === 0 ? 1 : 2;
  }
  return at;
}

function endOfString(source: string, inside: number): number {
  let at = inside;
  while (at < source.length && source[at] !== '"') at += source[at] === "\\" ? 2 : 1;
  return Math.min(at + 1, source.length);
}
