import { type Header, splitFirstRows } from "./csv-header.ts";
import { asksForText } from "./guess-columns.ts";
import { findField } from "./shapes/fields.ts";

const MAX_LABEL_WORDS = 3;
const SENTENCE_END = /[\p{L})][.!。！]$/u;
/** A Markdown heading or its underline, or a line such as "Steps to reproduce:". */
const HEADING = /^(?:#{1,6} [^\n]+|={3,}|[^\n:]{1,30}:)$/;
/** A time or a date, with which a line of a log or a transcript starts. */
const STAMP = /^[^?]{0,40}(?:\d:\d\d|\d[-/.]\d\d?[-/.]\d)[^?]*$/;

/** Whether what was taken for a header is only a line of a letter, a document, a log or a transcript. */
export function isProse(head: string, { names, separator, end }: Header): boolean {
  const filled = names.map((name) => name.trim()).filter(Boolean);
  const known = filled.filter(findField).length;
  if (known > 1) return false;
  if (names.length === 1) {
    const rows = splitFirstRows(head.slice(end), separator).map(({ cells }) => cells[0]?.trim() ?? "");
    return rows.filter((row) => HEADING.test(row)).length >= (HEADING.test(filled[0] ?? "") ? 1 : 2);
  }
  if (known === 0 && STAMP.test(filled[0] ?? "")) return true;
  // People put a space after a comma, and programs seldom do.
  const headerLine = head.slice(head.lastIndexOf("\n", end - 2) + 1, end);
  if (/[,;]/.test(separator) && !headerLine.includes(`${separator}"`) && names.slice(1).every(isSpaced)) {
    return !filled.every(isLabel) || (known === 0 && filled.length < 3 && !filled.some(asksForText));
  }
  return known === 0 && filled.some((name) => SENTENCE_END.test(name) && !isLabel(name) && !asksForText(name));
}

function isSpaced(name: string): boolean {
  return name === "" || name.startsWith(" ");
}

/** A few words or a question, as the name of a column is. */
function isLabel(name: string): boolean {
  if (/^\P{Ll}.*[?？]$/u.test(name)) return true;
  const isShort = name.split(/\s+/).length <= MAX_LABEL_WORDS;
  return isShort && (!SENTENCE_END.test(name) || /\b(?:no|nr)\.$/i.test(name));
}
