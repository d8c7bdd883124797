import { parts, type SyntaxNode } from "./tree.ts";

/** A value that is written out in the code. */
export interface Literal {
  /** `keyword` is `true`, `false` or `null`, however the language spells it. A character is a string. */
  kind: "string" | "number" | "regex" | "keyword";
  /** A string without its quotes and escapes, a number in decimal, or a pattern without its slashes. */
  text: string;
  node: SyntaxNode;
}

const STRING = /^((template_)?string|((raw|interpreted)_)?string_literal|(char|character|rune)_literal)$/;
const NUMBER = /^(number|integer|float|(int|float|number|negative|\w*integer|decimal_floating_point)_literal)$/;
const KEYWORD = /^(true|false|boolean_literal|null|null_literal|undefined|none|nil)$/;
const INTERPOLATION = /^(template_substitution|interpolation)$/;
const OPENING_QUOTE = /^(\w*)(#*)("""|'''|["'`])/;
const DIGITS = /^-?(0x[\da-f]+|0b[01]+|0o[0-7]+|[\d.]+(e[+-]?\d+)?)/i;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|([\s\S]))/gi;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0" };

/** The value of a node that is one literal. A string that interpolates code is none. */
export function asLiteral(node: SyntaxNode | undefined): Literal | undefined {
  if (!node?.isNamed) return undefined;
  const { type, text } = node;
  if (NUMBER.test(type)) return { kind: "number", text: readNumber(text), node };
  if (KEYWORD.test(type))
    return { kind: "keyword", text: /^(true|false)$/i.test(text) ? text.toLowerCase() : "null", node };
  if (type === "regex") return { kind: "regex", text: text.slice(1, text.lastIndexOf("/")), node };
  if (!STRING.test(type) || parts(node).some((part) => INTERPOLATION.test(part.type))) return undefined;
  return { kind: "string", text: readString(node), node };
}

function readNumber(text: string): string {
  const digits = DIGITS.exec(text.replace(/[_'\s]/g, ""))?.[0] ?? "";
  return String(digits.startsWith("-") ? -Number(digits.slice(1)) : Number(digits));
}

function readString({ type, text }: SyntaxNode): string {
  const [opening = "", prefix = "", hashes = "", quote = ""] = OPENING_QUOTE.exec(text) ?? [];
  const body = text.slice(opening.length, text.length - hashes.length - quote.length);
  if (type.startsWith("raw") || /r/i.test(prefix)) return body;
  return body.replace(ESCAPE, (_, braced?: string, wide?: string, byte?: string, plain = "") => {
    const hex = braced ?? wide ?? byte;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (CONTROLS[plain] ?? plain);
  });
}
