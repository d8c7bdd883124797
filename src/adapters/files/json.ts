import { type HearsayError, invalid } from "../../core/errors.ts";
import type { Cursor } from "./cursor.ts";
import { type Entry, isRecord, type RawRecord, toRecord } from "./entry.ts";
import { COMMENT_OR_FENCE, describeSyntaxError, isTooDeep, parseKeepingLongIds, scanToEnd } from "./json-value.ts";
import { MAX_DEPTH, MAX_ROW_LENGTH, ROW_TOO_LONG, TOO_DEEP } from "./limits.ts";
import { findField, pickFields } from "./shapes/fields.ts";
import { isFeedback } from "./shapes/index.ts";

/** Keys whose array holds the rows, whatever its first element looks like. */
const ROW_LIST =
  /^(items|data|rows|records|results|issues|signals|feedback|messages|reviews|posts|tickets|entries|nodes)$/i;

/** Keys of a wrapper that say where its rows were written. */
const OUTER_KEYS = new Set(["guild", "channel", "type", "id"]);
/** How a chat starts in the export of a whole Telegram account. It may be far longer than a row. */
const CHAT_START = /^\{(?:\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.){0,300}"|[\w-]+)\s*,){0,5}\s*"messages"\s*:\s*\[/;

interface Document {
  cursor: Cursor;
  name: string;
}

/**
 * The rows of one JSON document, or of several in a row. Only one row is in memory at a time.
 *
 * stream-json is not used because it gives no line for a row or a syntax error, and takes twice as long.
 */
export async function* readJson(cursor: Cursor, name: string): AsyncGenerator<Entry> {
  const document = { cursor, name };
  for (let next = await cursor.peek(); next !== ""; next = await cursor.peek()) {
    if (next === "[") yield* readArray(document, 1);
    else if (next === "{") yield* readOuterObject(document);
    else if (COMMENT_OR_FENCE.test(cursor.text)) await cursor.skipLine();
    else throw syntaxError(document, "there is text after the end of the document");
  }
}

/** Whether an object only holds rows, as `{"total": 2, "items": [...]}` does, rather than being one. */
export function isWrapper(record: RawRecord): boolean {
  return !isFeedback(record) && holdsRows(record);
}

function holdsRows(record: RawRecord): boolean {
  return Object.entries(record).some(([key, value]) =>
    Array.isArray(value)
      ? ROW_LIST.test(key) ||
        startsWithFeedback(value) ||
        (key === "list" && Array.isArray(toRecord(value[0]).messages))
      : isRecord(value) && holdsRows(value),
  );
}

function startsWithFeedback(value: unknown): boolean {
  return Array.isArray(value) && isRecord(value[0]) && isFeedback(value[0]);
}

/** An outermost object may have a title or a description of its own and still be only a wrapper. */
function isOuterWrapper(record: RawRecord): boolean {
  const { body, source_id, signal_id } = pickFields(record);
  const isOnlyTitled = (body ?? source_id ?? signal_id) === undefined;
  const listsRows = ([key, value]: [string, unknown]): boolean =>
    startsWithFeedback(value) && (ROW_LIST.test(key) || (isOnlyTitled && !findField(key)));
  return isWrapper(record) || Object.entries(record).some(listsRows);
}

async function* readOuterObject(document: Document): AsyncGenerator<Entry> {
  const { line } = document.cursor;
  const peeked = await peekValue(document);
  const record = peeked?.value;
  if (peeked && !(isRecord(record) && !isTooDeep(record) && isOuterWrapper(record))) {
    document.cursor.take(peeked.length);
    return yield toEntry(record, line);
  }
  let found = false;
  for await (const entry of readWrapper(document, 1, record)) {
    found = true;
    yield entry;
  }
  if (!found && !peeked) yield { line, fault: ROW_TOO_LONG };
}

async function* readArray(document: Document, depth: number, outer?: RawRecord): AsyncGenerator<Entry> {
  enterContainer(document, depth);
  while (await hasMember(document, "]")) {
    if (document.cursor.text.startsWith("[")) yield* readArray(document, depth + 1);
    else yield* readElement(document, depth, outer);
    await endMember(document, "]");
  }
}

async function* readElement(document: Document, depth: number, outer?: RawRecord): AsyncGenerator<Entry> {
  const { line } = document.cursor;
  const peeked = await peekValue(document);
  if (!peeked && CHAT_START.test(document.cursor.text)) return yield* readWrapper(document, depth + 1);
  if (!peeked) {
    await skipValue(document);
    return yield { line, fault: ROW_TOO_LONG };
  }
  const entry = toEntry(peeked.value, line);
  if ("record" in entry && isWrapper(entry.record)) return yield* readWrapper(document, depth + 1, entry.record);
  document.cursor.take(peeked.length);
  yield outer ? { ...entry, outer } : entry;
}

/**
 * `whole` is the parsed wrapper, if it was small enough to parse. In a larger one, the `OUTER_KEYS` count only if
 * they come before the rows.
 */
async function* readWrapper(document: Document, depth: number, whole?: unknown): AsyncGenerator<Entry> {
  const { cursor } = document;
  const outer: RawRecord = { ...toRecord(whole) };
  enterContainer(document, depth);
  while (await hasMember(document, "}")) {
    const key = cursor.text.startsWith('"') ? await skipValue(document) : undefined;
    if (typeof key !== "string" || (await cursor.peek()) !== ":") throw syntaxError(document, "a key was expected");
    cursor.take(1);
    const next = await cursor.peek();
    if (next !== "[" && OUTER_KEYS.has(key)) outer[key] = (await peekValue(document))?.value;
    if (next === "{") yield* readWrapper(document, depth + 1);
    else if (next !== "[") await skipValue(document);
    else if (ROW_LIST.test(key)) yield* readArray(document, depth + 1, outer);
    else yield* keepIfFeedback(readArray(document, depth + 1));
    await endMember(document, "}");
  }
}

/** Under an unfamiliar key, the first element tells a list of rows from a list of users or tags. */
async function* keepIfFeedback(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  let wanted: boolean | undefined;
  for await (const entry of entries) {
    wanted ??= "record" in entry && isFeedback(entry.record);
    if (wanted) yield entry;
  }
}

export function toEntry(value: unknown, line: number): Entry {
  if (value === null) return { line, record: {} };
  if (!isRecord(value)) return { line, fault: 'the row is not an object; write it as {"body": "..."}' };
  return isTooDeep(value) ? { line, fault: TOO_DEEP } : { line, record: value };
}

function enterContainer(document: Document, depth: number): void {
  if (depth > MAX_DEPTH) throw syntaxError(document, `it is nested more than ${MAX_DEPTH} levels deep`);
  document.cursor.take(1);
}

async function hasMember(document: Document, closer: string): Promise<boolean> {
  const next = await document.cursor.peek();
  if (next === "") throw cutShortError(document);
  if (next === closer) document.cursor.take(1);
  return next !== closer;
}

async function endMember(document: Document, closer: string): Promise<void> {
  const next = await document.cursor.peek();
  if (next === ",") document.cursor.take(1);
  else if (next !== closer && next !== "") throw syntaxError(document, `"," or "${closer}" was expected`);
}

/** The value at the cursor and its length as text, or undefined if it is over the limit. Takes nothing. */
async function peekValue(document: Document): Promise<{ value: unknown; length: number } | undefined> {
  const { cursor } = document;
  const scan = { at: 0, depth: 0, inString: false };
  const isBare = !/^["[{]/.test(cursor.text);
  do {
    const end = isBare ? cursor.text.search(/.(?=[\s,\]}])/) + 1 : scanToEnd(cursor.text, scan) ? scan.at : 0;
    if ((end || cursor.text.length) > MAX_ROW_LENGTH) return undefined;
    if (end > 0) return { value: parseValue(document, end), length: end };
  } while (await cursor.grow());
  throw cutShortError(document);
}

/** Passes over a value of any size, and returns it if it is within the limit. */
async function skipValue(document: Document): Promise<unknown> {
  const { cursor } = document;
  const peeked = await peekValue(document);
  if (peeked) {
    cursor.take(peeked.length);
    return peeked.value;
  }
  const scan = { at: 0, depth: 0, inString: false };
  while (!scanToEnd(cursor.text, scan)) {
    scan.at -= cursor.take(cursor.text.length).length;
    if (!(await cursor.grow())) throw cutShortError(document);
  }
  cursor.take(scan.at);
  return undefined;
}

function parseValue(document: Document, length: number): unknown {
  try {
    return parseKeepingLongIds(document.cursor.text.slice(0, length));
  } catch (error) {
    const { what, position } = describeSyntaxError(error);
    document.cursor.take(position);
    throw syntaxError(document, what);
  }
}

function syntaxError({ name, cursor }: Document, what: string, hint = "Mend it, or export it again."): HearsayError {
  return invalid("json_broken", `${name}:${cursor.line}: not valid JSON: ${what}`, hint);
}

function cutShortError(document: Document): HearsayError {
  const hint = "Export it again if it was cut short; otherwise look for a missing quote or bracket from this line on.";
  return syntaxError(document, "the file ends before the document does", hint);
}
