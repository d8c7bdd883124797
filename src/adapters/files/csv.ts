import type { Header } from "./csv-header.ts";
import { filledWidth, splitRow } from "./csv-row.ts";
import type { Cursor } from "./cursor.ts";
import type { Entry } from "./entry.ts";
import { MAX_ROW_LENGTH, ROW_TOO_LONG } from "./limits.ts";
import { type RowReader, repeatsHeader } from "./table.ts";

const STRAY_QUOTE = 'a quote (") opens a cell and is not closed; close it, and double any quote inside the cell';

export async function* readCsv(cursor: Cursor, header: Header, table: RowReader): AsyncGenerator<Entry> {
  const width = filledWidth(header.names);
  let afterBrokenRow = false;
  cursor.take(header.end);
  while (cursor.text !== "" || (await cursor.grow())) {
    const { line } = cursor;
    const split = splitRow(cursor.text, header.separator, cursor.ended);
    if (split.type === "incomplete" && cursor.text.length <= MAX_ROW_LENGTH) {
      await cursor.grow();
    } else if (split.type !== "row" || swallowsRows(cursor.text.slice(0, split.end - 1), split.cells, header)) {
      const isLong = split.type === "incomplete" && !cursor.text.slice(0, MAX_ROW_LENGTH).includes("\n");
      await cursor.skipLine();
      afterBrokenRow = true;
      yield { line, fault: isLong ? ROW_TOO_LONG : STRAY_QUOTE };
    } else {
      const { cells, end } = split;
      cursor.take(end);
      if (filledWidth(cells) === 0 || repeatsHeader(cells, header.names) || isClosingFence(cells, cursor)) continue;
      afterBrokenRow &&= cells.length < width;
      if (end > MAX_ROW_LENGTH) yield { line, fault: ROW_TOO_LONG };
      else if (afterBrokenRow) yield { line, fault: "this looks like the rest of the broken row above; mend that row" };
      else if (filledWidth(cells) > header.names.length) yield { line, fault: tooManyCells(cells, header) };
      else yield table(cells, line);
    }
  }
}

/** Ends a table that was copied out of a Markdown code block. */
function isClosingFence(cells: string[], cursor: Cursor): boolean {
  return cells.length === 1 && cells[0] === "```" && cursor.ended && cursor.text.trim() === "";
}

/**
 * Whether two stray quotes have turned the rows between them into one cell, which is valid CSV. The sign is that every
 * line of the "row" has as many cells as the header, and that either the parsed row has not, or some column holds the
 * same pattern of digits (an id, a date) on every line.
 */
function swallowsRows(row: string, parsed: string[], { names, separator }: Header): boolean {
  const firstEnd = row.indexOf("\n");
  if (firstEnd < 0 || names.length < 2 || row.slice(0, firstEnd).split(separator).length !== names.length) return false;
  const lines = row
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => line.replace(/\d+/g, "0").split(separator));
  if (lines.length < 2 || lines.some((cells) => cells.length !== names.length)) return false;
  if (parsed.length !== names.length) return true;
  return (lines[0] ?? []).some(
    (pattern, column) => pattern.includes("0") && lines.every((cells) => cells[column] === pattern),
  );
}

function tooManyCells(cells: string[], { names, separator }: Header): string {
  const cure = `put quotes around cells that contain ${JSON.stringify(separator)}`;
  return `the row has ${filledWidth(cells)} cells but the header has ${names.length}; ${cure}`;
}
