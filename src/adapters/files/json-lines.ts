import { codeOf } from "../../core/errors.ts";
import { Cursor } from "./cursor.ts";
import type { Entry } from "./entry.ts";
import { isWrapper, readJson, toEntry } from "./json.ts";
import { COMMENT_OR_FENCE, describeSyntaxError, parseKeepingLongIds } from "./json-value.ts";
import { MAX_ROW_LENGTH, ROW_TOO_LONG } from "./limits.ts";

/** One row a line. A broken line rejects only itself. */
export async function* readJsonLines(cursor: Cursor, name: string): AsyncGenerator<Entry> {
  while ((await cursor.peek()) !== "") {
    const { line } = cursor;
    while (!cursor.text.includes("\n") && cursor.text.length <= MAX_ROW_LENGTH && !cursor.ended) await cursor.grow();
    const length = cursor.text.indexOf("\n") + 1 || cursor.text.length;
    if (length > MAX_ROW_LENGTH) {
      await cursor.skipLine();
      yield { line, fault: ROW_TOO_LONG };
      continue;
    }
    const text = cursor.take(length).trimEnd();
    if (COMMENT_OR_FENCE.test(text)) continue;
    const entry = parseLine(text, line);
    const isOneRow = "record" in entry ? !isWrapper(entry.record) : !/^\[\s*[{\]]|\}\s*\{/.test(text);
    if (isOneRow) yield entry;
    else yield* (await readRowsInLine(text, line, name)) ?? [entry];
  }
}

export function parseLine(text: string, line: number): Entry {
  try {
    return toEntry(parseKeepingLongIds(text.endsWith("},") ? text.slice(0, -1) : text), line);
  } catch (error) {
    return { line, fault: `not valid JSON (${describeSyntaxError(error).what}); mend the line or remove it` };
  }
}

/** A line may hold a page of rows, or two rows where files were joined without a line break. */
async function readRowsInLine(text: string, line: number, name: string): Promise<Entry[] | undefined> {
  const entries: Entry[] = [];
  try {
    for await (const entry of readJson(new Cursor([text].values(), line), name)) entries.push(entry);
    return entries;
  } catch (error) {
    if (codeOf(error) === "json_broken") return undefined;
    throw error;
  }
}
