import { splitRow } from "./csv-row.ts";
import type { Cursor } from "./cursor.ts";
import type { Entry, RawRecord } from "./entry.ts";
import { MAX_ROW_LENGTH, ROW_TOO_LONG } from "./limits.ts";
import { fieldNamed, plainKey } from "./shapes/fields.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const NO_SEPARATOR = "\0";
const MAX_TITLE_ROWS = 50;
const MAX_HEADER_LENGTH = 64 * 1024;
const STRAY_QUOTE = 'a quote (") opens a cell and is not closed; close it, and double any quote inside the cell';

export interface Header {
  names: string[];
  separator: string;
  /** Where the rows start. */
  end: number;
}

/** The line near the top that names the most known columns, text among them. Title rows may come before it. */
export function findHeader(head: string): Header | undefined {
  const declared = /^"?sep=(.)/i.exec(head)?.[1];
  let best: Header | undefined;
  let bestScore = 0;
  let end = 0;
  for (const line of head.split("\n", MAX_TITLE_ROWS)) {
    end += line.length + 1;
    for (const separator of declared ? [declared] : SEPARATORS) {
      const split = splitRow(line.slice(0, MAX_HEADER_LENGTH), separator, true);
      if (split.type !== "row") continue;
      const fields = new Set(split.cells.map(fieldNamed).filter((field) => field !== undefined));
      if (fields.size <= bestScore || !(fields.has("body") || fields.has("title"))) continue;
      bestScore = fields.size;
      best = { names: split.cells, separator: split.cells.length > 1 ? separator : NO_SEPARATOR, end };
    }
    // Past a line that is clearly the header, a better one could only be inside someone's message.
    if (bestScore > 1) break;
  }
  return best;
}

export async function* readCsv(cursor: Cursor, header: Header): AsyncGenerator<Entry> {
  const width = filledWidth(header.names);
  let afterBrokenRow = false;
  cursor.take(header.end);
  while (cursor.text !== "" || (await cursor.grow())) {
    const { line } = cursor;
    const split = splitRow(cursor.text, header.separator, cursor.ended);
    if (split.type === "incomplete" && cursor.text.length <= MAX_ROW_LENGTH) {
      await cursor.grow();
    } else if (split.type !== "row" || swallowsRows(cursor.text.slice(0, split.end - 1), header)) {
      const isLong = split.type === "incomplete" && !cursor.text.slice(0, MAX_ROW_LENGTH).includes("\n");
      await cursor.skipLine();
      afterBrokenRow = true;
      yield { line, fault: isLong ? ROW_TOO_LONG : STRAY_QUOTE };
    } else {
      const { cells, end } = split;
      cursor.take(end);
      if (filledWidth(cells) === 0 || repeatsHeader(cells, header)) continue;
      afterBrokenRow &&= cells.length < width;
      if (end > MAX_ROW_LENGTH) yield { line, fault: ROW_TOO_LONG };
      else if (afterBrokenRow) yield { line, fault: "this looks like the rest of the broken row above; mend that row" };
      else if (filledWidth(cells) > header.names.length) yield { line, fault: tooManyCells(cells, header) };
      else yield { line, record: recordOf(cells, header) };
    }
  }
}

function filledWidth(cells: string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}

function repeatsHeader(cells: string[], { names }: Header): boolean {
  return names.every((name, column) => {
    const cell = cells[column] ?? "";
    return cell.length <= name.length + 8 && plainKey(cell) === plainKey(name);
  });
}

/**
 * Two stray quotes make valid CSV of the rows between them. Such a "row" gives itself away: each of its lines has
 * the header's width, and some column holds the same pattern of digits (an id, a date) on all of them.
 */
function swallowsRows(row: string, { names, separator }: Header): boolean {
  const firstEnd = row.indexOf("\n");
  if (firstEnd < 0 || names.length < 2 || row.slice(0, firstEnd).split(separator).length !== names.length) return false;
  const lines = row
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => line.replace(/\d+/g, "0").split(separator));
  if (lines.length < 2 || lines.some((cells) => cells.length !== names.length)) return false;
  return (lines[0] ?? []).some(
    (pattern, column) => pattern.includes("0") && lines.every((cells) => cells[column] === pattern),
  );
}

function tooManyCells(cells: string[], { names, separator }: Header): string {
  const cure = `put quotes around cells that contain ${JSON.stringify(separator)}`;
  return `the row has ${filledWidth(cells)} cells but the header has ${names.length}; ${cure}`;
}

/** Columns that share a name, as Jira's labels do, become a list. */
function recordOf(cells: string[], { names }: Header): RawRecord {
  const record: Record<string, string | string[]> = Object.create(null);
  names.forEach((name, column) => {
    const cell = cells[column];
    if (!cell) return;
    const earlier = record[name];
    record[name] = earlier === undefined ? cell : [earlier, cell].flat();
  });
  return record;
}
