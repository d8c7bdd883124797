/** A JSON object, or a CSV row keyed by its header. */
export type RawRecord = Record<string, unknown>;

/** The CSV exports that are recognised by their column names. */
export type TableExport = "discord" | "jira" | "google-play" | "gitlab" | "app-store";

interface Place {
  /** The file in a ZIP, or the sheet in a workbook. */
  part?: string;
  line: number;
}

export interface RecordEntry extends Place {
  record: RawRecord;
  /** The object that wraps the record in its file, which may name its guild or channel. */
  outer?: RawRecord;
  table?: TableExport;
  /** The record is a `ChatRecord`. */
  chat?: true;
  /** The cells of a table's row that were left out of `record`. */
  unread?: unknown[];
}

/** What a format's reader finds at a line: a record, a `fault` that rejects the row, or why it is `skipped`. */
export type Entry = RecordEntry | (Place & ({ fault: string } | { skipped: string }));

export function isRecord(value: unknown): value is RawRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function toRecord(value: unknown): RawRecord {
  return isRecord(value) ? value : {};
}

export function toRecords(value: unknown): RawRecord[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** Thrown to reject one row while the rest of the file is read. The message says what is wrong and how to fix it. */
export class RowFault extends Error {}
