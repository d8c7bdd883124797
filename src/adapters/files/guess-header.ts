import { candidateSeparators, findHeader, type Header, NO_SEPARATOR } from "./csv-header.ts";
import { filledWidth, splitRow } from "./csv-row.ts";
import { asksForText } from "./guess-columns.ts";

export const SAMPLE_ROWS = 200;
const MAX_NAME_LENGTH = 300;
/** A number, a date or a time. */
const VALUE = /^[\s$#+-]*\d[\d\s.,:/TZ%+-]*(?:[ap]m)?$/i;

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

/** The first rows of `text`, which may stop in the middle of one. */
export function splitFirstRows(text: string, separator: string): Row[] {
  const rows: Row[] = [];
  for (let end = 0; end < text.length && rows.length < SAMPLE_ROWS; ) {
    const split = splitRow(text.slice(end), separator, true);
    end = split.type === "row" ? end + split.end : text.indexOf("\n", end) + 1 || text.length;
    rows.push({ cells: split.type === "row" ? split.cells : [], end });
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
    const start = rows.findIndex(
      ({ cells }) => cells.length >= width && filledCount(cells) >= minHeaderCells(rows, width),
    );
    const [first, ...below] = start < 0 ? [] : rows.slice(start);
    const fitting = below.filter(({ cells }) => cells.length === width).length;
    const isNames = first?.cells.every((cell) => !isValue(cell) && cell.length <= MAX_NAME_LENGTH);
    if (!first || !isNames || fitting === 0 || fitting < below.length * 0.7) return [];
    return { header: { names: first.cells, separator, end: first.end }, cells: fitting * width };
  });
  return readings.sort((a, b) => b.cells - a.cells)[0]?.header;
}

/** How many cells a header must fill. It may leave a column unnamed, as data frames do their index. */
function minHeaderCells(rows: Row[], width: number): number {
  const counts = rows.filter(({ cells }) => cells.length === width).map(({ cells }) => filledCount(cells));
  return Math.max(2, Math.max(...counts) - 1);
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
