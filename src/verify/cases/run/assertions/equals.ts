import { isDeepStrictEqual } from "node:util";
import { documentOf, type Evidence, textOf } from "../scene.ts";
import { type Check, failsUnless } from "./check.ts";

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

export function checkEquals(evidence: Evidence, expected: unknown, tolerance = 0): Check {
  return failsUnless(isEqual(evidence, expected, tolerance), describeEquals(expected, tolerance), evidence.text);
}

export function describeEquals(expected: unknown, tolerance = 0): string {
  return `${textOf(expected).trim() || "nothing"}${tolerance > 0 ? ` ± ${tolerance}` : ""}`;
}

function isEqual(evidence: Evidence, expected: unknown, tolerance: number): boolean {
  const { text } = evidence;
  if (typeof expected === "string") return text === tidy(expected);
  if (typeof expected === "boolean") return text.toLowerCase() === String(expected);
  if (typeof expected !== "number") return isDeepStrictEqual(documentOf(evidence), expected);
  // Without it, 1.1 would be further than 0.1 from 1.
  const rounding = tolerance > 0 ? Number.EPSILON * (Math.abs(expected) + tolerance) : 0;
  return NUMBER.test(text) && Math.abs(Number(text) - expected) <= tolerance + rounding;
}

export function tidy(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}
