import { type HearsayError, invalid, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { chooseHeader, findHeader, type Header, SAMPLE_ROWS } from "./csv-header.ts";
import { filledWidth } from "./csv-row.ts";
import type { Entry } from "./entry.ts";
import { MEGABYTE, WORKBOOK_LIMITS } from "./limits.ts";
import { createRowReader, mappedColumns, noTextColumn, repeatsHeader, type TableOptions } from "./table.ts";
import { type Archive, tooLarge } from "./zip.ts";

const ROW_OR_CELL = /<(?:[^\s<>:]+:)?(?:row|c)\s(?:"[^"]*"|'[^']*'|[^<>"']+){0,200}/g;
const ADDRESS = /[\s:"']r\s*=\s*["']([^"']*)/g;

interface Sheet {
  name: string;
  rows: string[][];
  /** The first rows as CSV, one a line, for the code that finds headers. */
  head: string;
}

export function isWorkbook({ sizes }: Archive): boolean {
  return sizes.has("xl/workbook.xml");
}

/** The rows of each sheet that has a column of text. A row's `line` is its number in the sheet. */
export async function* readWorkbook(path: string, archive: Archive, options: TableOptions): AsyncGenerator<Entry> {
  await checkSize(archive);
  const sheets = await loadSheets(path, archive.name);
  const mapped = mappedColumns(options.map);
  // If some sheets have a known text column, the others are taken for notes or lists of choices, and are left out.
  const named = sheets.filter(({ head }) => findHeader(head, mapped));
  let found = false;
  for (const sheet of sheets) {
    const header = named.length === 0 || named.includes(sheet) ? chooseHeader(sheet.head, mapped) : undefined;
    const file = `${archive.name}/${sheet.name}`;
    const entries = header && readSheet(sheet, header, file, options);
    if (entries) yield* entries;
    else if (sheet.rows.length > 0) options.onMapping?.({ file, columns: [], unused: [] });
    found ||= entries !== undefined;
  }
  if (!found) throw noTextColumn(archive.name);
}

function readSheet(sheet: Sheet, header: Header, file: string, options: TableOptions): Entry[] | undefined {
  const start = sheet.head.slice(0, header.end - 1).split("\n").length;
  const table = createRowReader(file, header.names, sheet.rows.slice(start, start + SAMPLE_ROWS), options);
  if (!table) return undefined;
  return sheet.rows.flatMap((cells, index) =>
    index < start || filledWidth(cells) === 0 || repeatsHeader(cells, header.names)
      ? []
      : { ...table(cells, index + 1), part: sheet.name },
  );
}

async function loadSheets(path: string, name: string): Promise<Sheet[]> {
  const { default: readXlsx } = await import("read-excel-file/node");
  // Numbers stay as they are spelled, so that a long id keeps its digits.
  const sheets = await readXlsx(path, { trim: false, parseNumber: (digits) => digits }).catch((error: unknown) => {
    throw unreadable(name, messageOf(error));
  });
  return sheets.map(({ sheet, data }) => {
    const rows = data.map((cells) => cells.map(cellText));
    const lines = rows.slice(0, SAMPLE_ROWS).map((cells) => cells.map(quoted).join(","));
    return { name: sheet, rows, head: lines.join("\n") };
  });
}

/** A sheet's dates have no zone, and as fractions of a day they may fall just short of their second. */
function cellText(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? "");
  const date = new Date(Math.round(cell.getTime() / 1000) * 1000);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString().slice(0, -".000Z".length);
}

function quoted(cell: string): string {
  return `"${cell.replaceAll('"', '""').replace(/[\r\n]/g, " ")}"`;
}

/** A workbook is held whole, with every gap filled in: one value in a far corner would take gigabytes. */
async function checkSize(archive: Archive): Promise<void> {
  const parts = [...archive.sizes].filter(([path]) => /\.(xml|rels)$/.test(path));
  if (parts.reduce((sum, [, size]) => sum + size, 0) > WORKBOOK_LIMITS.bytes) {
    throw tooLarge(archive.name, `more than ${WORKBOOK_LIMITS.bytes / MEGABYTE} MB of sheets`);
  }
  let cells = 0;
  for (const [path] of parts) {
    cells += countCellsWithGaps(await archive.read(path), archive.name);
    if (cells > WORKBOOK_LIMITS.cells) throw tooLarge(archive.name, `more than ${WORKBOOK_LIMITS.cells} cells`);
  }
}

function countCellsWithGaps(xml: string, name: string): number {
  let [rows, columns] = [0, 1];
  for (const [tag] of xml.matchAll(ROW_OR_CELL)) {
    for (const [, address = ""] of tag.matchAll(ADDRESS)) {
      // The library would take `A1e9` for a row, and any character for a column's letter.
      const [, letters = "", digits] = /^([A-Z]*)(\d+)$/.exec(address) ?? [];
      if (!digits) throw unreadable(name, `"${oneLine(address, 20)}" is not the address of a cell`);
      const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
      rows = Math.max(rows, Number(digits), 1);
      columns = Math.max(columns, column);
    }
  }
  return rows * columns;
}

function unreadable(name: string, reason: string): HearsayError {
  return invalid("xlsx_broken", `${name} cannot be read: ${reason}`, "Save it as CSV and import that.");
}
