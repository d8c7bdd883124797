import { z } from "zod";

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
