import { readLines } from "./causes.ts";

/** A random UUID, a time of day, a Unix time, a result of `Math.random()`, and a port that the system chose. */
const RANDOM_VALUE =
  /\b(?:[\da-f]{8}-[\da-f]{4}-[47][\da-f]{3}-[\da-f]{4}-[\da-f]{12}|1[7-9]\d{8}(?:\d{3})?|0\.\d{14,})\b|(?<!\d)\d\d:\d\d:\d\d(?:\.\d+)?|(?<=(?:localhost|127\.0\.0\.1):)\d{5}\b/g;

/** A test is found again by its name, so values that differ in each run are masked. One that its file spells out stays. */
export function withoutRandomValues(name: string, file: string): string {
  return name.replace(RANDOM_VALUE, (value) => (readLines(file).some((line) => line.includes(value)) ? value : "…"));
}
