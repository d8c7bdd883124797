import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { AmbiguousDate, dateReader } from "../../files/dates.ts";
import type { RawRecord } from "../../files/entry.ts";
import { toFeedbackRows } from "../../files/index.ts";
import { parseLine } from "../../files/json-lines.ts";
import { MAX_ROW_LENGTH, ROW_TOO_LONG } from "../../files/limits.ts";
import type { ShapeContext } from "../../files/shapes/shape.ts";
import { toShortText } from "../../files/shapes/values.ts";

export type OutputLine =
  | { type: "item"; item: FeedbackItem }
  | { type: "deleted"; id: string }
  | { type: "cursor"; cursor: unknown }
  | { type: "end" }
  | { type: "fault"; reason: string };

const fault = (line: number, reason: string): OutputLine => ({ type: "fault", reason: `line ${line}: ${reason}` });

export function* parseOutput(output: string, scope: string): Generator<OutputLine> {
  const context = { source: "command", scope, readDate: dateReader("UTC", undefined), replyRoots: new Map() };
  const lines = output.split("\n");
  for (const [index, text] of lines.entries()) {
    const line = index + 1;
    if (text.trim() === "") continue;
    const entry = text.length > MAX_ROW_LENGTH ? { fault: ROW_TOO_LONG } : parseLine(text.trim(), line);
    if ("fault" in entry) yield fault(line, entry.fault);
    else if ("skipped" in entry) continue;
    else if ("hearsay" in entry.record) yield parseControlLine(entry.record, line);
    else yield* parseItemLine(entry.record, line, context);
  }
}

function parseControlLine(record: RawRecord, line: number): OutputLine {
  const id = toShortText(record.source_id);
  if (record.hearsay === "end") return { type: "end" };
  if (record.hearsay === "cursor" && "cursor" in record) return { type: "cursor", cursor: record.cursor };
  if (record.hearsay === "deleted" && id) return { type: "deleted", id };
  return fault(line, '"hearsay" must be "end", "cursor" with a cursor, or "deleted" with a source_id');
}

function parseItemLine(record: RawRecord, line: number, context: ShapeContext): OutputLine[] {
  const rows = toFeedbackRows({ line, record }, `line ${line}`, context);
  if (rows instanceof AmbiguousDate) return [fault(line, `${rows.message}; write the year first`)];
  if (rows instanceof Error) return [fault(line, rows.message)];
  // A line that earlier releases read as one plain row keeps its id, which is also what a "deleted" line names.
  const [first] = rows;
  const kept = first?.type === "item" && first.formerly ? [{ ...first, item: first.formerly }] : rows;
  return kept.flatMap((row): OutputLine[] => {
    if (row.type !== "item") return row.type === "rejected" ? [fault(line, row.reason)] : [];
    // Every item goes in the program's own scope, so that a later "deleted" line finds it.
    const { signal_id: _, ...item } = row.item;
    return [
      { type: "item", item: { visibility: "private", ...item, source: context.source, source_scope: context.scope } },
    ];
  });
}
