import { MAX_DEPTH } from "./limits.ts";

/** How far a search for the end of a string, object or array has come. */
interface Scan {
  at: number;
  depth: number;
  inString: boolean;
}

/** A comment, or the fence of a Markdown code block, at the start of a line. */
export const COMMENT_OR_FENCE = /^(\/\/|# |```)/;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Moves `scan` to just after the value's end and returns true, or to the end of `text` so that it can be resumed. */
export function scanToEnd(text: string, scan: Scan): boolean {
  let { at, depth, inString } = scan;
  let closed = false;
  while (at < text.length && !closed) {
    if (inString) {
      const quote = text.indexOf('"', at);
      const end = quote < 0 ? text.length : quote;
      const escaped = isEscaped(text, at, end);
      // At the end of the text, an escape belongs to the first character of the next piece.
      at = quote < 0 && !escaped ? end : end + 1;
      inString = quote < 0 || escaped;
      closed = !inString && depth === 0;
      continue;
    }
    const code = text.charCodeAt(at++);
    if (code === QUOTE) inString = true;
    else if (code === 0x7b || code === 0x5b) depth++;
    else if (code === 0x7d || code === 0x5d) closed = --depth === 0;
  }
  scan.at = at;
  scan.depth = depth;
  scan.inString = inString;
  return closed;
}

function isEscaped(text: string, from: number, position: number): boolean {
  let start = position;
  while (start > from && text.charCodeAt(start - 1) === BACKSLASH) start--;
  return (position - start) % 2 === 1;
}

// Matches `": 1234567890123456789` after a key. Inside a string that quote would be escaped, so text never matches.
const LONG_INTEGER = /(?<=[^\\\s,:[{]")(\s*:\s*)(-?[1-9]\d{15,})(?=\s*[,}])/g;

/** `JSON.parse`, except that a field's integer that a double might round (a Discord id, say) becomes a string. */
export function parseKeepingLongIds(text: string): unknown {
  return JSON.parse(/:\s*-?\d{16}/.test(text) ? text.replace(LONG_INTEGER, '$1"$2"') : text);
}

export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** The kind of a syntax error. The engine's message also quotes the input, which has not been redacted yet. */
export function describeSyntaxError(error: unknown): { what: string; position: number } {
  const message = error instanceof Error ? error.message : "";
  const [, what, position] = /^([^"]+?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  const fallback = message.includes("end of JSON") ? "it ends too early" : "unexpected character";
  return { what: what ? what.charAt(0).toLowerCase() + what.slice(1) : fallback, position: Number(position ?? 0) };
}
