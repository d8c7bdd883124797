import type { z } from "zod";
import { parseJson } from "../../core/parse/json.ts";

/** The lines that are JSON of this shape. Programs add kinds of event with every release, so the rest is passed over. */
export function parseEvents<Event>(output: string, shape: z.ZodType<Event>): Event[] {
  return output
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .flatMap((line) => shape.safeParse(parseJson(line)).data ?? []);
}

/** OpenAI's strict mode refuses a schema with an optional key, an open object or `oneOf`. */
export function isStrictSchema(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return true;
  const { type, properties, required, additionalProperties, oneOf } = schema as Record<string, unknown>;
  const isAllRequired = Object.keys(properties ?? {}).length === Object.keys(required ?? []).length;
  if (oneOf || (type === "object" && !(isAllRequired && additionalProperties === false))) return false;
  return Object.values(schema).every(isStrictSchema);
}
