import { type HearsayError, invalid } from "../../core/errors.ts";
import { readChat, readZippedChat } from "./chats/index.ts";
import { readCsv } from "./csv.ts";
import { chooseHeader, findHeader, hasKnownColumns, splitFirstRows } from "./csv-header.ts";
import { Cursor } from "./cursor.ts";
import type { Entry } from "./entry.ts";
import { readJson } from "./json.ts";
import { readJsonLines } from "./json-lines.ts";
import { COMMENT_OR_FENCE } from "./json-value.ts";
import { isProse } from "./prose.ts";
import { isSlackExport, readSlackExport } from "./slack-zip.ts";
import { createRowReader, mappedColumns, noTextColumn, type TableOptions } from "./table.ts";
import { openTextFile, readText, type TextFile } from "./text-file.ts";
import { isWorkbook, readWorkbook } from "./xlsx.ts";
import { isZip, openArchive } from "./zip.ts";

/** How many characters are read to choose the format: enough to see past a first row of 1 MB, with its escapes. */
const HEAD_LENGTH = 3_000_000;
const HEAD_LINES = 100;

/** Gives a file's records from the start, each time it is called. */
type EntryReader = (options: TableOptions) => AsyncIterable<Entry>;

/** Chooses a reader by the file's content, not by its name. A ZIP or a workbook has no encoding to choose. */
export async function openEntries(
  path: string,
  name: string,
  encoding?: string,
): Promise<{ readEntries: EntryReader; encoding?: string }> {
  if (await isZip(path)) return { readEntries: (options) => readZip(path, name, options) };
  const file = await openTextFile(path, name, encoding);
  return { readEntries: (options) => readTextFile(file, options), encoding: file.encoding };
}

async function* readZip(path: string, name: string, options: TableOptions): AsyncGenerator<Entry> {
  const archive = await openArchive(path, name);
  try {
    if (isWorkbook(archive)) return yield* readWorkbook(path, archive, options);
    const entries = isSlackExport(archive) ? readSlackExport(archive) : await readZippedChat(archive);
    if (!entries) {
      const hint = "Unpack it and import the files inside, or save a spreadsheet as xlsx or CSV.";
      throw invalid(
        "file_not_text",
        `${name} is a ZIP, but neither a Slack or WhatsApp export nor an xlsx workbook`,
        hint,
      );
    }
    refuseMap(name, options);
    yield* entries;
  } finally {
    archive.close();
  }
}

async function* readTextFile(file: TextFile, options: TableOptions): AsyncGenerator<Entry> {
  const cursor = new Cursor(readText(file));
  try {
    if ((await cursor.peek()) === "") throw invalid("file_empty", `${file.name} is empty`, "Export it again.");
    while (cursor.text.length < HEAD_LENGTH && !cursor.ended) await cursor.grow();
    yield* chooseReader(cursor, file.name, options);
  } finally {
    await cursor.close();
  }
}

function chooseReader(cursor: Cursor, name: string, options: TableOptions): AsyncIterable<Entry> {
  // A table's title row may start with a date and a time, as a message does.
  const chat = options.map?.size ? undefined : readChat(cursor, hasKnownColumns(cursor.text) ? 2 : 1);
  if (chat) return chat;
  const lines = cursor.text
    .split("\n", HEAD_LINES)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !COMMENT_OR_FENCE.test(line));
  if (/^(\{|\[\s*([[\]{"]|null|\d+\s*[,\]]|$))/.test(lines[0] ?? "")) {
    refuseMap(name, options);
    return isJsonLines(lines) ? readJsonLines(cursor, name) : readJson(cursor, name);
  }
  // Either CSV, whose messages may quote JSON, or JSON Lines with a broken first line.
  const firstObject = lines.findIndex(looksLikeObject);
  if (firstObject >= 0 && !options.map?.size && !findHeader(lines.slice(0, firstObject).join("\n"))) {
    if (lines.filter(looksLikeObject).length * 2 >= lines.length) return readJsonLines(cursor, name);
  }
  const header = chooseHeader(cursor.text, mappedColumns(options.map));
  if (!header) throw unknownFormatError(name, lines[0] ?? "");
  if (!options.map?.size && isProse(cursor.text, header)) throw notATableError(name);
  const sample = splitFirstRows(cursor.text.slice(header.end), header.separator).map(({ cells }) => cells);
  const table = createRowReader(name, header.names, sample, options);
  if (!table) throw noTextColumn(name);
  return readCsv(cursor, header, table);
}

function looksLikeObject(line: string): boolean {
  return /^\{\s*"/.test(line) && line.endsWith("}");
}

/** Whether some line is a whole object in a place where no single document could have one. */
function isJsonLines(lines: string[]): boolean {
  if (lines.length < 2 || lines[0] === "[") return false;
  return lines.some((line, index) => {
    if (!looksLikeObject(line)) return false;
    const [before, after] = [lines[index - 1], lines[index + 1]];
    if (before === undefined) return !/^[,\]}]/.test(after ?? "");
    if (!/[,:[]$/.test(before) || after?.startsWith("{")) return true;
    return after === undefined && index === 1 && !before.includes("[");
  });
}

function unknownFormatError(name: string, firstLine: string): HearsayError {
  return /[,;]\S|[\t|]/.test(firstLine) && !firstLine.startsWith("<") ? noTextColumn(name) : notATableError(name);
}

function notATableError(name: string): HearsayError {
  const hint = 'For one message a line, add a first line that says "text". If it is a table, pass `map` "body=COLUMN".';
  return invalid("format_unknown", `${name} is not JSON, a table with a header row or a known export`, hint);
}

function refuseMap(name: string, { map }: TableOptions): void {
  if (!map?.size) return;
  const hint = "`map` is for CSV, TSV and xlsx; import this without it.";
  throw invalid("map_invalid", `${name} has no columns to map`, hint, { field: "map" });
}
