import { type Header, splitFirstRows } from "./csv-header.ts";
import { asksForText } from "./guess-columns.ts";
import { findField } from "./shapes/fields.ts";

const MAX_LABEL_WORDS = 3;
const PARAGRAPH_WORDS = 8;
/** With more than a title and a note around it, a Markdown table is only a part of a document. */
const MAX_LINES_AROUND_TABLE = 3;
const SENTENCE_END = /[\p{L})][.!。！]$/u;
const MARKDOWN_HEADING = /^#{1,6} /;
const QUESTION = /[?？]$/;
/** A Markdown heading or its underline, or a line such as "Steps to reproduce:". */
const HEADING = /^(?:#{1,6} [^\n]+|={3,}|[^\n:]{1,30}:)$/;
/** A time or a date, with which a line of a log or a transcript starts. */
const STAMP = /^[^?]{0,40}(?:\d:\d\d|\d[-/.]\d\d?[-/.]\d)[^?]*$/;

/** Whether what was taken for a header is only a line of a letter, a document, a log or a transcript. */
export function isProse(head: string, { names, separator, end }: Header): boolean {
  const filled = names.map((name) => name.trim()).filter(Boolean);
  const known = filled.filter(findField).length;
  const rows = splitFirstRows(head.slice(end), separator)
    .map(({ cells }) => cells)
    .filter((cells) => cells.some(Boolean));
  const start = head.lastIndexOf("\n", end - 2) + 1;
  const isAmongText = separator === "|" && names[0] === "" && countLinesOutsideTable(head) > MAX_LINES_AROUND_TABLE;
  // Any title may stand above known columns. Only a further section below them shows a document.
  const hasSectionBelow = rows
    .slice(0, -1)
    .some((cells) => cells.length === 1 && MARKDOWN_HEADING.test(cells[0] ?? ""));
  if ((known === 0 || hasSectionBelow) && (isAmongText || isDocument(head.slice(0, start)))) return true;
  if (known > 1) return false;
  const asks = filled.some((name) => QUESTION.test(name));
  if (names.length === 1) {
    const [name = ""] = filled;
    const lines = rows.map(([cell = ""]) => cell.trim());
    // Under a first line such as "text" or a question, every row is a message, whatever it looks like.
    if ((known === 1 || asks) && !MARKDOWN_HEADING.test(name)) return /^={3,}$/.test(lines[0] ?? "");
    return lines.filter((line) => HEADING.test(line)).length >= (HEADING.test(name) ? 1 : 2);
  }
  if (known === 0 && STAMP.test(filled[0] ?? "")) return true;
  // People put a space after a comma, and programs seldom do.
  const headerLine = head.slice(start, end);
  if (/[,;]/.test(separator) && !headerLine.startsWith('"') && isMostlySpaced(names)) {
    // A form's columns may have long names. Its rows then line up under them.
    const linesUp = rows.filter((cells) => cells.length === names.length).length * 2 > rows.length;
    if (linesUp && (findField(filled[0] ?? "") || (asks && known + filled.length > 2))) return false;
    return !filled.every(isLabel) || (known === 0 && filled.length < 3 && !filled.some(asksForText));
  }
  return known === 0 && filled.some((name) => SENTENCE_END.test(name) && !isLabel(name) && !asksForText(name));
}

function countLinesOutsideTable(head: string): number {
  return head.split("\n").filter((line) => line.trim() !== "" && !line.includes("|")).length;
}

/** Whether the lines above a header are a Markdown document, rather than a table's title or comments. */
function isDocument(above: string): boolean {
  const isParagraph = (line: string): boolean => !line.startsWith("#") && line.split(" ").length >= PARAGRAPH_WORDS;
  return /^#{1,6} /m.test(above) && above.split("\n").some(isParagraph);
}

function isMostlySpaced([, ...names]: string[]): boolean {
  const filled = names.filter(Boolean);
  return filled.filter((name) => name.startsWith(" ")).length * 2 > filled.length;
}

/** A few words or a question, as the name of a column is. */
function isLabel(name: string): boolean {
  if (/^\P{Ll}.*[?？]$/u.test(name)) return true;
  const isShort = name.split(/\s+/).length <= MAX_LABEL_WORDS;
  return isShort && (!SENTENCE_END.test(name) || /\b(?:no|nr)\.$/i.test(name));
}
