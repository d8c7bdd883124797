import { invalid } from "../../core/errors.ts";
import type { FeedbackRow } from "../../core/ports/feedback.ts";
import { AmbiguousDate, type DateOrder, dateReader, orderShownBy } from "./dates.ts";
import { openTextFile, type TextFile } from "./encoding.ts";
import { type RawRecord, RowFault } from "./entry.ts";
import { readEntries } from "./format.ts";
import { MAX_TEXT_LENGTH, TEXT_TOO_LONG } from "./limits.ts";
import { isFeedback, readRecord } from "./shapes/index.ts";
import type { ShapeContext } from "./shapes/shape.ts";

export interface ReadOptions {
  /** The path as the user typed it, for messages. */
  name: string;
  /** The zone of dates that name none. */
  timezone: string;
  /** For rows that name no source. */
  source?: string;
  /** For rows that name no scope. */
  scope?: string;
  dateOrder?: DateOrder;
}

/**
 * Streams the feedback in a JSON, JSON Lines or CSV file. A bad row is yielded as `rejected`. A file that is
 * unreadable as a whole throws an `invalid` error, possibly after some rows: read it through before storing any.
 */
export async function* readFeedbackFile(path: string, options: ReadOptions): AsyncIterable<FeedbackRow> {
  const { name, timezone, dateOrder } = options;
  const file = await openTextFile(path, name);
  const context: ShapeContext = {
    source: options.source ?? "file",
    scope: options.scope ?? "default",
    readDate: dateReader(timezone, dateOrder),
  };
  let orderSought = false;
  let records = 0;
  let recognised = false;

  for await (const entry of readEntries(file)) {
    const where = `${name}:${entry.line}`;
    if ("fault" in entry) {
      yield { type: "rejected", where, reason: entry.fault };
      continue;
    }
    let rows = rowsOf(entry.record, where, context);
    if (rows instanceof AmbiguousDate && !orderSought) {
      orderSought = true;
      context.readDate = dateReader(timezone, await findDateOrder(file, context));
      rows = rowsOf(entry.record, where, context);
    }
    if (rows instanceof RowFault) rows = [{ type: "rejected", where, reason: rows.message }];
    records += rows.length;
    recognised ||= isFeedback(entry.record);
    for (const row of rows) yield row;
  }
  if (records > 0 && !recognised) {
    throw invalid("no_text_column", `no row of ${name} has text`, 'Put it under "body", "text", "message" or "title".');
  }
}

function rowsOf(record: RawRecord, where: string, context: ShapeContext): FeedbackRow[] | RowFault {
  try {
    return readRecord(record, context).map((item) => {
      if ("skipped" in item) return { type: "skipped", where, reason: item.skipped };
      const isLong = item.title.length + item.body.length > MAX_TEXT_LENGTH;
      return isLong ? { type: "rejected", where, reason: TEXT_TOO_LONG } : { type: "item", where, item };
    });
  } catch (error) {
    if (error instanceof RowFault) return error;
    throw error;
  }
}

/** The order of day and month that the file's dates show, unless they show none, or both. */
async function findDateOrder(file: TextFile, context: ShapeContext): Promise<DateOrder | undefined> {
  const shown = new Set<DateOrder>();
  const readDate = (text: string): string => {
    const order = orderShownBy(text);
    if (order) shown.add(order);
    return text;
  };
  for await (const entry of readEntries(file)) {
    if ("record" in entry) rowsOf(entry.record, file.name, { ...context, readDate });
  }
  return shown.size === 1 ? [...shown][0] : undefined;
}
