import { parseJson } from "../../../core/parse/json.ts";
import { listOf } from "../../../core/text.ts";
import type { DateReader } from "../dates.ts";
import { isRecord, RowFault } from "../entry.ts";
import { isTooDeep } from "../json-value.ts";

const NOT_STATED = /^(unknown|null|none|n\/a|#n\/a|nan|-)$/i;

/** What a person wrote, with one kind of line ending. Anything that is not text is "". */
export function toText(value: unknown): string {
  if (typeof value === "number") return String(value);
  if (Array.isArray(value)) return value.filter((part) => typeof part === "string").join("\n\n");
  if (typeof value !== "string") return "";
  return value.includes("\r") ? value.replace(/\r\n?/g, "\n") : value;
}

/** A short value such as an id or a name, trimmed. */
export function toShortText(value: unknown): string | undefined {
  return toText(Array.isArray(value) ? value[0] : value).trim() || undefined;
}

/** As `toShortText`, but undefined for placeholders such as "unknown" and "N/A". */
export function toKnownValue(value: unknown): string | undefined {
  const word = toShortText(value);
  return word === undefined || NOT_STATED.test(word) ? undefined : word;
}

/** The name of a person or a label, given as text or as an object. */
export function toName(value: unknown): string | undefined {
  return toShortText(isRecord(value) ? (value.login ?? value.username ?? value.name ?? value.id) : value);
}

export function toNames(value: unknown): string[] | undefined {
  const list = parseJsonCell(value);
  if (list === undefined || list === null) return undefined;
  return (Array.isArray(list) ? list : toText(list).split(/[,;|]/)).flatMap((entry) => toName(entry) ?? []);
}

/** A list or an object that a CSV cell holds as JSON; any other value as it is. */
export function parseJsonCell(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  const parsed = parseJson(value);
  return parsed === undefined || isTooDeep(parsed) ? value : parsed;
}

export function readDateField(value: unknown, field: string, context: { readDate: DateReader }): string | undefined {
  const text = toKnownValue(value);
  if (text === undefined) return undefined;
  const instant = context.readDate(text);
  if (instant === undefined)
    throw new RowFault(`${field}${quoteIfSafe(text)} is not a date; write it as 2026-10-20 09:00`);
  return instant;
}

/** Reads one of a fixed set of values, each given with its other spellings. */
export interface Choice<T extends string> {
  find(value: unknown): T | undefined;
  /** As `find`, but a stated value that is none of them rejects the row. */
  expect(value: unknown): T | undefined;
}

export function choice<T extends string>(
  field: string,
  options: readonly T[],
  spellings: Partial<Record<T, string>> = {},
): Choice<T> {
  const plain = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, "");
  const bySpelling = new Map(
    options.flatMap((option) => [option, ...(spellings[option]?.split(" ") ?? [])].map((s) => [plain(s), option])),
  );
  const find = (value: unknown): T | undefined => (value ? bySpelling.get(plain(toShortText(value) ?? "")) : undefined);
  return {
    find,
    expect(value) {
      const word = toKnownValue(value);
      const option = find(word);
      if (word === undefined || option) return option;
      throw new RowFault(`${field}${quoteIfSafe(word)} is not known; use ${listOf(options, "or")}, or leave it empty`);
    },
  };
}

/** Quotes a value only if it cannot be a secret: 40 characters at most, and no run of 16 word characters. */
function quoteIfSafe(value: string): string {
  return value.length <= 40 && !/[\w+=]{16}/.test(value) ? ` ${JSON.stringify(value)}` : "";
}

/** Drops the keys whose value is undefined, so that spreading the result over defaults keeps those defaults. */
export function withoutUndefined<T extends object>(record: T): T {
  const kept: Partial<T> = {};
  for (const key in record) if (record[key] !== undefined) kept[key] = record[key];
  return kept as T;
}
