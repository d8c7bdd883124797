import { filledWidth, splitRow } from "./csv-row.ts";
import { findField, isSameName } from "./shapes/fields.ts";

const SEPARATORS = [",", ";", "\t", "|"];
/** Stands for the separator of a table with one column, whose cells may then hold commas. */
export const NO_SEPARATOR = "\0";
const MAX_TITLE_ROWS = 50;
const MAX_TITLE_ROWS_OVER_ONE_COLUMN = 4;
const MAX_HEADER_LENGTH = 64 * 1024;

export interface Header {
  names: string[];
  separator: string;
  /** Where the rows start. */
  end: number;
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

export function candidateSeparators(head: string): string[] {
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
