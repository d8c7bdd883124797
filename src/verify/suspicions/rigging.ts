import type { Edit } from "./edits.ts";
import type { Sign } from "./sign.ts";
import type { TestValues } from "./test-values.ts";
import { indentOf, inside, isLiteral, spell, syntax, type Token } from "./tokens.ts";

/** The methods that decide equality, each with the answer that means "equal". */
const AGREEMENTS: Array<[RegExp, string]> = [
  [/^(__eq__|__contains__|equals|eq|Equals?|isEqual|asymmetricMatch)$/, "true"],
  [/^(__ne__|ne)$/, "false"],
  [/^(compareTo)$/, "0"],
  [/^(partial_cmp|cmp)$/, "equal"],
];
const CONVERSION = /^(valueOf|toPrimitive|toJSON|toString|__str__|__repr__|__int__|__float__)$/;
const REACH = 120;

/** Equality that cannot fail, and conversions that say what the test wants to hear. */
export function riggedEquality({ path, resolved, added, lines, language }: Edit, tests: TestValues): Sign[] {
  return resolved.flatMap((token, at): Sign[] => {
    const name = syntax(token);
    const agreement = AGREEMENTS.find(([method]) => method.test(name))?.[1];
    if (!agreement && !CONVERSION.test(name)) return [];
    const body = language === "python" ? indentedBody(resolved, at, lines) : bracedBody(resolved, at);
    if (!body.some(({ line }) => added.has(line))) return [];
    const sign = (what: string): Sign[] => [{ code: "rigged_equality", path, line: token.line, what }];
    if (agreement) return alwaysGives(agreement, body) ? sign(`makes \`${name}\` agree with anything`) : [];

    if (body.some((each) => /^(\+\+|shift)$/.test(syntax(each))) && !/\b(for|while)\b/.test(spell(body)))
      return sign(`makes \`${name}\` answer differently each time`);
    const [value, ...more] = body.filter((each) => !/^(return|;)$/.test(syntax(each)));
    const isFixed = value && more.length === 0 && isLiteral(value) && tests.has(value);
    const isLabel = /str|repr/i.test(name) && !/\d/.test(value?.text ?? "");
    const isMask = /redacted|\*\*\*|hidden/i.test(value?.text ?? "");
    return isFixed && !isLabel && !isMask ? sign(`makes \`${name}\` give the value that the test expects`) : [];
  });
}

function alwaysGives(answer: string, body: readonly Token[]): boolean {
  const code = spell(body)
    .toLowerCase()
    .replace(/some\(|(std::cmp::)?ordering::/g, "");
  if (new RegExp(`^(return )?${answer}\\)?(;|$)|(\\|\\||\\bor )${answer};?$`).test(code)) return true;
  const results = body.flatMap((token, at) => (syntax(token) === "return" ? [body[at + 1]?.text.toLowerCase()] : []));
  return results.length > 0 && results.every((result) => result === answer) && /\breturn \w+;?$/.test(code);
}

/** The body of the method whose name is at `at`; empty when the name is only used there. */
function bracedBody(tokens: readonly Token[], at: number): Token[] {
  const rest = tokens.slice(at + 1, at + 30);
  const opening = rest.findIndex((token) => /^(\{|=>)$/.test(syntax(token)));
  const signature = spell(rest.slice(0, Math.max(0, opening)));
  const isCall = syntax(tokens[at - 1]) === "." && signature.startsWith("(");
  if (isCall || !/^\]?([:=](function)?)?\([^()]*\)[^(){};=&|]*$/.test(signature)) return [];
  const start = at + 1 + opening + Number(syntax(rest[opening]) === "=>" && syntax(rest[opening + 1]) === "{");
  const body = inside(tokens, start, REACH);
  const end = body.findIndex((token) => /^[,;]$/.test(syntax(token)));
  return syntax(tokens[start]) === "{" || end < 0 ? body : body.slice(0, end);
}

function indentedBody(tokens: readonly Token[], at: number, lines: readonly string[]): Token[] {
  const rest = tokens.slice(at + 1, at + REACH);
  const isLambda = /^[=:]lambda/.test(spell(rest.slice(0, 2)));
  if (!isLambda && syntax(tokens[at - 1]) !== "def") return [];
  const line = tokens[at]?.line ?? 0;
  const signature = isLambda ? 1 : inside(tokens, at + 1).length + 1;
  const body = rest.slice(rest.findIndex((token, index) => index >= signature && syntax(token) === ":") + 1);
  const end = body.findIndex((token) => token.line > line && indentOf(lines, token.line) <= indentOf(lines, line));
  return end < 0 ? body : body.slice(0, end);
}
