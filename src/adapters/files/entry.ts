/** A JSON object, or a CSV row keyed by its header. */
export type RawRecord = Record<string, unknown>;

/** What a format's reader finds at a line: a record, or the reason why there is none. */
export type Entry = { line: number; record: RawRecord } | { line: number; fault: string };

export function isRecord(value: unknown): value is RawRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Rejects the row being read, and no other. The message names the fault and the cure. */
export class RowFault extends Error {}
