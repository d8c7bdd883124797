import { z } from "zod";
import { shorthand } from "../config/shorthand.ts";
import { Text } from "../config/values.ts";
import { listOf } from "../text.ts";
import { isJsonPath, parseJsonPath } from "./json-path.ts";

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

export const Pattern = z
  .string()
  .min(1, "expected a regular expression")
  .refine(compiles, "expected a valid regular expression");

export const JsonPath = z
  .string()
  .refine((path) => parseJsonPath(path) !== undefined, "expected a JSON path such as $.jobs[0].state");

/** YAML reads `8080` and `true` as a number and a boolean, where people often mean text. */
export function asText<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return shorthand(
    z.union([z.number(), z.boolean()]),
    (value) => (["number", "boolean"].includes(typeof value) ? String(value) : value),
    schema,
  );
}

/** A list, of which one item may be written alone. */
export function oneOrMore<Schema extends z.ZodType>(item: Schema): z.ZodType<Array<z.output<Schema>>> {
  return shorthand(item, (value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(item));
}

/** An object that may be written as the text of its main key. */
export function orJust<Schema extends z.ZodType>(key: string, schema: Schema): z.ZodType<z.output<Schema>> {
  return shorthand(z.string(), (value) => (typeof value === "string" ? { [key]: value } : value), schema);
}

/** For an object whose kind is told by one of its keys. A union would only say "Invalid input". */
export function exactlyOneOf(kinds: object): (value: object, context: z.RefinementCtx) => void {
  const keys = Object.keys(kinds);
  return (value, context) => {
    const given = keys.filter((key) => key in value);
    if (given.length === 0) context.addIssue(`expected one of ${listOf(keys, "or")}`);
    if (given.length > 1) context.addIssue(`expected only one of ${listOf(given)}`);
  };
}

/** A JSON path or a regular expression, which picks a handle out of what a trigger printed. */
export const Handle = z.string().superRefine((text, context) => {
  const { error } = (isJsonPath(text) ? JsonPath : Pattern).safeParse(text);
  for (const { message } of error?.issues ?? []) context.addIssue(message);
});

export const Command = asText(Text);

export const InnerPath = Text.refine(
  (path) => !path.startsWith("/") && !path.split("/").includes(".."),
  "expected a relative path without ..",
);

export const Url = Text.regex(/^(https?:\/\/|\$)/i, "expected a URL that starts with http:// or https://");

export const HttpRequest = orJust(
  "url",
  z
    .strictObject({
      method: Text.toUpperCase()
        .regex(/^[A-Z-]+$/, "expected a method such as GET or POST")
        .optional(),
      url: Url,
      headers: z.record(z.string(), asText(z.string())).optional(),
      json: z.unknown().optional(),
      body: asText(z.string()).optional(),
    })
    .refine(({ json, body }) => json === undefined || body === undefined, "expected only one of json and body"),
);
export type HttpRequest = z.infer<typeof HttpRequest>;
