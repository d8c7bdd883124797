// The schemas of fields that several operations take.
import { z } from "zod";

export const Text = z.string().trim().min(1, "expected some text").max(20_000);
export const Texts = z.array(Text).max(200).default([]);
/** A count that may arrive as text, from a flag or a query string. */
export const Count = z.coerce.number("expected a whole number").int().min(1, "expected 1 or more");
/** The input field `seen`: the act is refused if the record has changed since it had this `state_tag`. */
export const StateTag = z
  .string()
  .max(300)
  .regex(/^.+@[^@]+$/, "expected a state_tag, which has the form ID@VERSION");
export const ProblemTag = z
  .string()
  .max(100)
  .regex(/^[^@]+@\d+$/, "expected a problem's state_tag, such as c-4k9x@3");
export const Offset = z.coerce.number("expected a whole number").int().min(0, "expected 0 or more").default(0);
export const Flag = z.boolean().default(false);
export const ShortText = Text.max(2000);
export const ShortTexts = z.array(Text.max(500)).max(100).default([]);
