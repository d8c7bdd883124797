import type { UnknownRow } from "kysely";

// Both databases keep nested values as JSON text and flags as 0 or 1. A column's name says which it is, in
// whatever table it stands, so an alias has to keep the name.
const JSON_COLUMNS = new Set([
  "answers",
  "asserts",
  "assessment",
  "boilerplate",
  "change_requests",
  "closes",
  "contract",
  "draft_case",
  "effects",
  "environment",
  "evidence",
  "files",
  "judged",
  "judgement",
  "labels",
  "lessons",
  "proof",
  "proposed",
  "replaced",
  "report",
  "review_trigger",
  "roles",
  "similar",
  "skipped_checks",
  "stated",
  "subjects",
]);
const FLAG_COLUMNS = new Set(["historical", "pinned", "needs_grouping", "from_diff", "from_fork", "link_tried"]);

export type StoredValue = string | number | bigint | Uint8Array | null;

export function encodeValue(value: unknown): StoredValue {
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean") return Number(value);
  // PostgreSQL's text cannot hold NUL, and SQLite's drivers cut text at it.
  if (typeof value === "string") return value.includes("\0") ? value.replaceAll("\0", "\uFFFD") : value;
  if (typeof value === "number" || typeof value === "bigint" || value instanceof Uint8Array) return value;
  return JSON.stringify(value);
}

/** Makes records of rows that come as lists, which a driver builds much faster than objects. */
export function rowDecoder(columns: string[]): (values: unknown[]) => UnknownRow {
  const blank: UnknownRow = Object.fromEntries(columns.map((column) => [column, null]));
  const fields = columns.map((column, at) => ({
    column,
    at,
    isJson: JSON_COLUMNS.has(column),
    isFlag: FLAG_COLUMNS.has(column),
  }));
  return (values) => {
    const row = { ...blank };
    for (const { column, at, isJson, isFlag } of fields) {
      const value = values[at];
      if (isJson && typeof value === "string") row[column] = JSON.parse(value);
      else row[column] = isFlag && value !== null ? Boolean(value) : value;
    }
    return row;
  };
}
