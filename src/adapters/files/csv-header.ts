import { filledWidth, splitRow } from "./csv-row.ts";
import { asksForText } from "./guess-columns.ts";
import { findField, isSameName } from "./shapes/fields.ts";

const SEPARATORS = [",", ";", "\t", "|"];
/** Stands for the separator of a table with one column, whose cells may then hold commas. */
const NO_SEPARATOR = "\0";
const MAX_TITLE_ROWS = 50;
const MAX_TITLE_ROWS_OVER_ONE_COLUMN = 4;
const MAX_HEADER_LENGTH = 64 * 1024;
export const SAMPLE_ROWS = 200;
const MAX_NAME_LENGTH = 300;
/** A number, a date or a time. */
const VALUE = /^[\s$#+-]*\d[\d\s.,:/TZ%+-]*(?:[ap]m)?$/i;

export interface Header {
  names: string[];
  separator: string;
  /** Where the rows start. */
  end: number;
}

interface Row {
  cells: string[];
  end: number;
}

/** Finds the header by column names that are known or `mapped`. Failing that, guesses it from the rows' widths. */
export function chooseHeader(head: string, mapped: string[]): Header | undefined {
  const named = findHeader(head, mapped) ?? findHeader(head);
  if (named && named.names.length > 1 && !named.names.some(isValue)) return named;
  const guessed = guessHeader(head);
  if (!named || !guessed) return named ?? guessed ?? singleColumnHeader(head);
  // A known name may also be a value in a row, or a title above the real header.
  if (named.names.length > 1) return guessed.end < named.end ? guessed : named;
  const isAboveTable = guessed.names.length > 2 && !guessed.names.some((name) => name.startsWith(" "));
  return isAboveTable && mapped.length === 0 ? guessed : named;
}

/**
 * The first line that names a text column and another known one; title rows may come before it. One known name
 * alone could be a title or a value ("Feedback"), so its line must also be wider than those above it. Given `mapped`
 * columns, only those count as known.
 */
export function findHeader(head: string, mapped: string[] = []): Header | undefined {
  const separators = candidateSeparators(head);
  let likely: Header | undefined;
  let widest = 0;
  let end = 0;
  for (const [index, line] of head.split("\n", MAX_TITLE_ROWS).entries()) {
    end += line.length + 1;
    const readings = separators.map((separator) => scoreAsHeader(line, separator, mapped));
    const [best] = readings.sort((a, b) => b.known - a.known || b.names.length - a.names.length);
    if (!best) continue;
    const width = filledWidth(best.names);
    const header = { names: best.names, separator: best.names.length > 1 ? best.separator : NO_SEPARATOR, end };
    if (best.known > 1) return header;
    const standsOut = width > 1 ? width > widest : !likely && widest <= 1 && index <= MAX_TITLE_ROWS_OVER_ONE_COLUMN;
    if (best.known === 1 && standsOut) likely = header;
    widest = Math.max(widest, width);
  }
  return likely;
}

/** Whether a line near the top names a text column and another known one, whatever its title rows look like. */
export function hasKnownColumns(head: string): boolean {
  return new Set(findHeader(head)?.names.flatMap((name) => findField(name) ?? [])).size > 1;
}

function candidateSeparators(head: string): string[] {
  const declared = /^"?sep=(.)/i.exec(head)?.[1];
  return declared ? [declared] : SEPARATORS;
}

/** `known` counts the fields that the line names, and is 0 unless one of them is text. */
function scoreAsHeader(line: string, separator: string, mapped: string[]): Omit<Header, "end"> & { known: number } {
  const split = splitRow(line.slice(0, MAX_HEADER_LENGTH), separator, true);
  const names = split.type === "row" ? split.cells : [];
  if (mapped.length > 0) {
    const known = mapped.filter((column) => names.some((name) => isSameName(name, column))).length;
    return { names, separator, known };
  }
  const fields = new Set(names.flatMap((name) => findField(name) ?? []));
  return { names, separator, known: fields.has("body") || fields.has("title") ? fields.size : 0 };
}

/** The first rows of `text`, which may stop in the middle of one. */
export function splitFirstRows(text: string, separator: string): Row[] {
  const rows: Row[] = [];
  for (let end = 0; end < text.length && rows.length < SAMPLE_ROWS; ) {
    const split = splitRow(text.slice(end), separator, true);
    end = split.type === "row" ? end + split.end : text.indexOf("\n", end) + 1 || text.length;
    // A table may have been copied with the fence of its Markdown code block.
    rows.push({ cells: split.type === "row" && split.cells[0] !== "```" ? split.cells : [], end });
  }
  return rows;
}

/**
 * Chooses the separator that splits most rows into the same number of cells. The header is the first row that fills
 * that many, provided that none of its cells is a number or a date.
 */
function guessHeader(head: string): Header | undefined {
  const readings = candidateSeparators(head).flatMap((separator) => {
    const rows = splitFirstRows(head, separator).filter(({ cells }) => filledWidth(cells) > 0);
    const width = commonest(rows.map(({ cells }) => cells.length).filter((length) => length > 1));
    // A header may leave one column unnamed, as data frames do their index.
    const counts = rows.filter(({ cells }) => cells.length === width).map(({ cells }) => filledCount(cells));
    const fewest = Math.max(2, Math.max(...counts) - 1);
    const start = rows.findIndex(({ cells }) => cells.length >= width && filledCount(cells) >= fewest);
    const [first, ...below] = start < 0 ? [] : rows.slice(start);
    const fitting = below.filter(({ cells }) => cells.length === width).length;
    const isNames = first?.cells.every((cell) => !isValue(cell) && cell.length <= MAX_NAME_LENGTH);
    if (!first || !isNames || fitting === 0 || fitting < below.length * 0.7) return [];
    return { header: { names: first.cells, separator, end: first.end }, cells: fitting * width };
  });
  return readings.sort((a, b) => b.cells - a.cells)[0]?.header;
}

/** The first line of a single column could be a message, so it is a header only if it reads like "What went wrong?". */
function singleColumnHeader(head: string): Header | undefined {
  const [first] = splitFirstRows(head, NO_SEPARATOR);
  const name = first?.cells[0] ?? "";
  const isName = asksForText(name) && (name.endsWith("?") || name.split(" ").length <= 3) && !/[,;\t|<]/.test(name);
  return first && isName ? { names: first.cells, separator: NO_SEPARATOR, end: first.end } : undefined;
}

function isValue(cell: string): boolean {
  return cell.length <= 40 && VALUE.test(cell);
}

function filledCount(cells: string[]): number {
  return cells.filter((cell) => cell.trim() !== "").length;
}

function commonest(numbers: number[]): number {
  const times = (number: number): number => numbers.filter((other) => other === number).length;
  return [...new Set(numbers)].sort((a, b) => times(b) - times(a) || b - a)[0] ?? Number.POSITIVE_INFINITY;
}
