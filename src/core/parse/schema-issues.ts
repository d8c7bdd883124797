import type { z } from "zod";
import { BadInput } from "../errors.ts";
import { closest, listOf, oneLine } from "../text.ts";

export interface Fault {
  path: PropertyKey[];
  message: string;
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "keys and values",
  record: "keys and values",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** Pass to `safeParse`, so that faults are worded for the person who wrote the input. */
export const PARSE_OPTIONS: z.core.ParseContext<z.core.$ZodIssue> = { error: wordIssue };

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") return JSON.stringify(knownKeys(issue.inst));
  const found = (expected: string): string =>
    issue.input === undefined ? `missing; expected ${expected}` : `expected ${expected}, found ${show(issue.input)}`;
  if (issue.code === "invalid_type") return found(TYPE_NAMES[issue.expected] ?? issue.expected);
  if (issue.code === "invalid_value") return found(listOf(issue.values.map(String), "or"));
  if (issue.code === "invalid_union" && Array.isArray(issue.options)) {
    return `expected ${listOf(issue.options.map(String), "or")}`;
  }
  return undefined;
}

function show(value: unknown): string {
  return oneLine(JSON.stringify(value), 40);
}

function knownKeys(schema: unknown): string[] {
  return Object.keys((schema as Partial<z.ZodObject> | undefined)?.shape ?? {});
}

/** One fault per wrong key, for an error that was raised under `PARSE_OPTIONS`. */
export function explainIssues(error: z.ZodError): Fault[] {
  return error.issues.flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") return [{ path: issue.path, message: issue.message }];
    // A finished issue has lost its schema, so `wordIssue` left the known keys in the message.
    const known: string[] = JSON.parse(issue.message);
    return issue.keys.map((key) => ({ path: [...issue.path, key], message: explainUnknownKey(key, known) }));
  });
}

function explainUnknownKey(key: string, known: string[]): string {
  const meant = closest(key, known);
  if (meant) return `unknown key; did you mean ${meant}?`;
  return known.length > 0 ? `unknown key; expected ${listOf(known, "or")}` : "unknown key";
}

/** `["sources", 0, "repo"]` is `sources[0].repo`. */
export function keyPath(path: readonly PropertyKey[]): string {
  return path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .replace(/^\./, "");
}

/** All of an error's faults on one line. */
export function summarizeIssues(error: z.ZodError): string {
  return explainIssues(error)
    .map(({ path, message }) => (path.length > 0 ? `${keyPath(path)}: ${message}` : message))
    .join("; ");
}

/** A caller's input as its schema reads it. The error lists every fault, and its `field` is the first one's. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, PARSE_OPTIONS);
  if (parsed.success) return parsed.data;
  const field = explainIssues(parsed.error)[0]?.path[0];
  throw new BadInput(summarizeIssues(parsed.error), field?.toString().slice(0, 100));
}
