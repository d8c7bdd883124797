import type { z } from "zod";

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The lines that are JSON of this shape. Programs add kinds of event with every release, so the rest is passed over. */
export function eventsIn<Event>(output: string, shape: z.ZodType<Event>): Event[] {
  return output
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .flatMap((line) => shape.safeParse(parseJson(line)).data ?? []);
}
