import { type HearsayError, invalid } from "../../core/errors.ts";
import { readCsv } from "./csv.ts";
import { findHeader } from "./csv-header.ts";
import { Cursor } from "./cursor.ts";
import { readText, type TextFile } from "./encoding.ts";
import type { Entry } from "./entry.ts";
import { readJson } from "./json.ts";
import { readJsonLines } from "./json-lines.ts";
import { REMARK } from "./json-value.ts";

/** Enough to see past a first row of the largest size that is promised to import. */
const HEAD_LENGTH = 3_000_000;
const HEAD_LINES = 100;

/** The file's records, in whichever format its content turns out to have. */
export async function* readEntries(file: TextFile): AsyncGenerator<Entry> {
  const cursor = new Cursor(readText(file));
  try {
    if ((await cursor.peek()) === "") throw invalid("file_empty", `${file.name} is empty`, "Export it again.");
    while (cursor.text.length < HEAD_LENGTH && !cursor.ended) await cursor.grow();
    yield* chooseReader(cursor, file.name);
  } finally {
    await cursor.close();
  }
}

function chooseReader(cursor: Cursor, name: string): AsyncIterable<Entry> {
  const lines = cursor.text
    .split("\n", HEAD_LINES)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !REMARK.test(line));
  if (/^(\{|\[\s*([[\]{"]|null|\d+\s*[,\]]|$))/.test(lines[0] ?? "")) {
    return isJsonLines(lines) ? readJsonLines(cursor, name) : readJson(cursor, name);
  }
  // Either CSV, whose messages may quote JSON, or JSON Lines with a broken first line.
  const firstObject = lines.findIndex(looksLikeObject);
  if (firstObject >= 0 && !findHeader(lines.slice(0, firstObject).join("\n"))) {
    if (lines.filter(looksLikeObject).length * 2 >= lines.length) return readJsonLines(cursor, name);
  }
  const header = findHeader(cursor.text);
  if (!header) throw unrecognised(name, lines[0] ?? "");
  return readCsv(cursor, header);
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

function unrecognised(name: string, firstLine: string): HearsayError {
  return /[,;\t|]/.test(firstLine) && !firstLine.startsWith("<")
    ? invalid(
        "no_text_column",
        `${name} has no column of text`,
        'Its header row must name one: "body", "text", "message" or "title".',
      )
    : invalid(
        "format_unknown",
        `${name} is not JSON, JSON Lines or CSV with a header row`,
        'For one message a line, add a first line that says "text".',
      );
}
