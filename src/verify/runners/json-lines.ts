import type { z } from "zod";

/** Parses the records that the code in runtime/ writes, one JSON value a line. Undefined if any line is damaged. */
export function parseJsonLines<Entry>(text: string, schema: z.ZodType<Entry>): Entry[] | undefined {
  try {
    return text
      .split("\n")
      .filter(Boolean)
      .map((line) => schema.parse(JSON.parse(line)));
  } catch {
    return undefined;
  }
}
