import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { AmbiguousDate, type DateReader } from "../dates.ts";
import { type RawRecord, RowFault } from "../entry.ts";
import { stated } from "./values.ts";

export interface ShapeContext {
  /** For records that name no source. */
  source: string;
  /** For records that name no scope. */
  scope: string;
  readDate: DateReader;
  /** The first message of the chain, for each reply read so far. */
  replyRoots: Map<string, string>;
  /** For Discourse posts that do not show their forum, when others in the file do. */
  forumHost?: string;
}

/** Feedback, or the reason why a sound record, or a bad part of one, is not imported. */
export type Reading = FeedbackItem | { skipped: string } | { rejected: string };

/** One way that exports lay out a record, whatever the format of the file. */
export interface Shape {
  matches(record: RawRecord): boolean;
  /** Throws a `RowFault` to reject the record. `outer` is what the file says around it. */
  read(record: RawRecord, context: ShapeContext, outer?: RawRecord): Reading[];
}

/** An export that is known by its header. Both the header and the records are keyed as `plainKey` spells. */
export interface TableShape extends Pick<Shape, "read"> {
  matches(keys: string[]): boolean;
}

export function unlessEmpty(item: FeedbackItem): Reading {
  return item.title.trim() === "" && item.body.trim() === "" ? { skipped: "no text" } : stated(item);
}

/** Reads one of the items in a record, so that its fault does not reject the others. */
export function apart(read: () => Reading): Reading {
  try {
    return read();
  } catch (error) {
    if (error instanceof RowFault && !(error instanceof AmbiguousDate)) return { rejected: error.message };
    throw error;
  }
}
