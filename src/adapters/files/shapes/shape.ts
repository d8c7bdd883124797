import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { DateReader } from "../dates.ts";
import type { RawRecord } from "../entry.ts";

export interface ShapeContext {
  /** For records that name no source. */
  source: string;
  /** For records that name no scope. */
  scope: string;
  readDate: DateReader;
}

/** Feedback, or the reason why a sound record is not imported. */
export type Reading = FeedbackItem | { skipped: string };

/** One way that exports lay out a record, whatever the format of the file. */
export interface Shape {
  matches(record: RawRecord): boolean;
  /** Throws a `RowFault` to reject the record. */
  read(record: RawRecord, context: ShapeContext): Reading[];
}
