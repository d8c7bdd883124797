import type { UnknownRow } from "kysely";

// Both databases keep nested values as JSON text and flags as 0 or 1. A column's name says which it is, in
// whatever table it stands, so an alias has to keep the name.
const JSON_COLUMNS = new Set([
  "answers",
  "assessment",
  "contract",
  "draft_case",
  "environment",
  "evidence",
  "files",
  "judgement",
  "labels",
  "proof",
  "proposed",
  "report",
  "review_trigger",
  "similar",
]);
const FLAG_COLUMNS = new Set(["historical", "pinned", "needs_grouping"]);

export type StoredValue = string | number | bigint | Uint8Array | null;

export function encodeValue(value: unknown): StoredValue {
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean") return Number(value);
  // PostgreSQL's text cannot hold NUL, and SQLite's drivers cut text at it.
  if (typeof value === "string") return value.includes("\0") ? value.replaceAll("\0", "\uFFFD") : value;
  if (typeof value === "number" || typeof value === "bigint" || value instanceof Uint8Array) return value;
  return JSON.stringify(value);
}

export function decodeRow(stored: UnknownRow): UnknownRow {
  const row: UnknownRow = {};
  for (const column in stored) {
    const value = stored[column];
    if (JSON_COLUMNS.has(column) && typeof value === "string") row[column] = JSON.parse(value);
    else if (FLAG_COLUMNS.has(column) && value !== null) row[column] = Boolean(value);
    else row[column] = value;
  }
  return row;
}
