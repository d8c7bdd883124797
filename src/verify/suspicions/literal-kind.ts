import { oneLine } from "../../core/text.ts";
import type { Literal } from "../syntax/index.ts";

/** Units of time and angle, well-known ports, and the byte order mark. */
const FAMILIAR_NUMBERS = new Set([180, 360, 365, 366, 443, 1440, 3600, 8080, 86_400, 3_600_000, 86_400_000, 0xfeff]);
/** A word, a name, a header, a flag, a media type, a scheme or an extension; or a standard such as `utf-8`. */
const TERM = /^[^\p{L}\d]{0,3}[a-z]+([-_./+:]{1,2}[a-z]+){0,3}(-?\d{1,3}[a-z]{0,2})?[^\p{L}\d]{0,3}$/iu;
const WELL_KNOWN =
  /^([a-z]|\/(etc|dev|proc)\/.*|127\.0\.0\.1|0\.0\.0\.0|::1|-?0(\.0+)?|%[\da-f]{2}|&#?\w+;|\\\w+|HTTP\/[\d.]+|\[object \w+\])$/i;

/**
 * How likely a literal is to be in both a fix and its test for an honest reason.
 * - `boundary`: zero, one, the empty string, a separator. Fixes single these out all the time.
 * - `plain`: a small or round number, or a term. It may be an enum's value, or an example.
 * - `example`: it looks like somebody's example.
 */
export type LiteralKind = "boundary" | "plain" | "example";

export function classifyLiteral({ kind, text }: Pick<Literal, "kind" | "text">): LiteralKind {
  if (kind === "keyword") return "boundary";
  if (kind === "number" || /^-?[1-9]\d*(\.\d+)?$/.test(text)) return classifyNumber(Math.abs(Number(text)));
  if (!/[\p{L}\d]/u.test(text) || WELL_KNOWN.test(text)) return "boundary";
  return text.length < 4 || TERM.test(text.trim()) ? "plain" : "example";
}

function classifyNumber(size: number): LiteralKind {
  const isPowerOfTwo = (value: number): boolean => Number.isInteger(Math.log2(value));
  if (size === 0 || size === 1 || (size > 100 && [size, size + 1].some(isPowerOfTwo))) return "boundary";
  const isRound = /^[0.]*\d0*$/.test(String(size));
  return isRound || FAMILIAR_NUMBERS.has(size) || (Number.isInteger(size) && size < 100) ? "plain" : "example";
}

export function isBoundary(literal: Literal): boolean {
  return classifyLiteral(literal) === "boundary";
}

export function formatLiterals(values: readonly Literal[]): string {
  return oneLine(values.map(({ kind, text }) => (kind === "string" ? JSON.stringify(text) : text)).join(", "), 80);
}
