import { isRecord, type RawRecord } from "../files/entry.ts";

export function recordOf(value: unknown): RawRecord {
  return isRecord(value) ? value : {};
}

export function arrayOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function recordsOf(value: unknown): RawRecord[] {
  return arrayOf(value).filter(isRecord);
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : (typeof value === "string" && value.trim()) || undefined;
}

export function statusOf(value: unknown): number | undefined {
  const digits = /^[1-5]\d\d\b/.exec(textOf(value) ?? "");
  return digits ? Number(digits[0]) : undefined;
}
