import { inertCopy } from "../core/control-characters.ts";

/** Spreadsheets skip blanks and control codes before a formula, and some read full-width signs as plain ones. */
const FORMULA = /^[\t\r\n]|^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]/u;
/** Where lists are separated by semicolons or tabs, a spreadsheet starts a new cell inside ours. */
const FORMULA_WITHIN = /([;\t\r\n][ "]*)(?=[=+\-@＝＋－＠])/g;

function cell(value: unknown): string {
  if (value === null || value === undefined) return "";
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  const inert = `${FORMULA.test(text) ? "'" : ""}${text.replace(FORMULA_WITHIN, "$1'")}`;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** RFC 4180, with the byte order mark by which Excel knows UTF-8. Nested values are JSON, and control characters are left out. */
export function toCsv(rows: readonly object[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  if (columns.length === 0) return "";
  const lines = [columns, ...inertCopy(rows).map((row) => columns.map((column) => Reflect.get(row, column)))];
  return `\uFEFF${lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("")}`;
}
