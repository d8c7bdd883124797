export function toArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A number, or a string that is not blank, as trimmed text. */
export function toTrimmedText(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : (typeof value === "string" && value.trim()) || undefined;
}

/** The HTTP status that the value starts with, as in `404` or "404 Not Found". */
export function parseStatus(value: unknown): number | undefined {
  const digits = /^[1-5]\d\d\b/.exec(toTrimmedText(value) ?? "");
  return digits ? Number(digits[0]) : undefined;
}
