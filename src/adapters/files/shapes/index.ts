import type { RawRecord } from "../entry.ts";
import { githubComment, githubError, githubIssue } from "./github.ts";
import { plainRow } from "./plain-row.ts";
import type { Reading, Shape, ShapeContext } from "./shape.ts";
import { signalRecord } from "./signal-record.ts";

/** The first that matches reads the record, so the most particular come first. */
const SHAPES: readonly Shape[] = [signalRecord, githubComment, githubIssue, githubError, plainRow];

export function isFeedback(record: RawRecord): boolean {
  return SHAPES.some((shape) => shape.matches(record));
}

/** A wholly empty record gives nothing. One of no known shape is a plain row that lacks its text. */
export function readRecord(record: RawRecord, context: ShapeContext): Reading[] {
  if (Object.values(record).every((value) => value === null || (typeof value === "string" && !value.trim()))) return [];
  return (SHAPES.find((shape) => shape.matches(record)) ?? plainRow).read(record, context);
}
