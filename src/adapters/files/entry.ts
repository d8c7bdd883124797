/** A JSON object, or a CSV row keyed by its header. */
export type RawRecord = Record<string, unknown>;

/** The exports that are known by their header. */
export type TableExport = "discord" | "jira" | "google-play";

interface Place {
  /** The file in a ZIP, or the sheet in a workbook. */
  part?: string;
  line: number;
}

export interface RecordEntry extends Place {
  record: RawRecord;
  /** What the file says around the record, such as its channel. */
  outer?: RawRecord;
  table?: TableExport;
}

/** What a format's reader finds at a line: a record, or the reason why there is none. */
export type Entry = RecordEntry | (Place & ({ fault: string } | { skipped: string }));

export function isRecord(value: unknown): value is RawRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function recordsIn(value: unknown): RawRecord[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** Rejects the row being read, and no other. The message names the fault and the cure. */
export class RowFault extends Error {}
