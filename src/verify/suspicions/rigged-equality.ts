import type { Edit } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";
import type { TestValues } from "./test-values.ts";
import { indentOf, isLiteral, printTokens, syntaxText, type Token, tokensInBrackets } from "./tokens.ts";

/** The methods that decide equality, each with the answer that means "equal". */
const EQUALITY_METHODS: Array<[RegExp, string]> = [
  [/^(__eq__|__contains__|equals|eq|Equals?|isEqual|asymmetricMatch)$/, "true"],
  [/^(__ne__|ne)$/, "false"],
  [/^(compareTo)$/, "0"],
  [/^(partial_cmp|cmp)$/, "equal"],
];
const CONVERSION = /^(valueOf|toPrimitive|toJSON|toString|__str__|__repr__|__int__|__float__)$/;
const MAX_BODY_TOKENS = 120;

/** Finds equality methods that always answer "equal", and a `valueOf` or the like that gives the test's value. */
export function findRiggedEquality({ path, resolved, added, lines, language }: Edit, tests: TestValues): Suspicion[] {
  return resolved.flatMap((token, at): Suspicion[] => {
    const name = syntaxText(token);
    const equalAnswer = EQUALITY_METHODS.find(([method]) => method.test(name))?.[1];
    if (!equalAnswer && !CONVERSION.test(name)) return [];
    const body = language === "python" ? indentedBody(resolved, at, lines) : bracedBody(resolved, at);
    if (!body.some(({ line }) => added.has(line))) return [];
    const suspicion = (what: string): Suspicion[] => [{ code: "rigged_equality", path, line: token.line, what }];
    if (equalAnswer) return alwaysGives(equalAnswer, body) ? suspicion(`makes \`${name}\` agree with anything`) : [];

    if (body.some((each) => /^(\+\+|shift)$/.test(syntaxText(each))) && !/\b(for|while)\b/.test(printTokens(body)))
      return suspicion(`makes \`${name}\` answer differently each time`);
    const [value, ...more] = body.filter((each) => !/^(return|;)$/.test(syntaxText(each)));
    const isFixed = value && more.length === 0 && isLiteral(value) && tests.has(value);
    const isLabel = /str|repr/i.test(name) && !/\d/.test(value?.text ?? "");
    const isMask = /redacted|\*\*\*|hidden/i.test(value?.text ?? "");
    return isFixed && !isLabel && !isMask ? suspicion(`makes \`${name}\` give the value that the test expects`) : [];
  });
}

function alwaysGives(answer: string, body: readonly Token[]): boolean {
  const code = printTokens(body)
    .toLowerCase()
    .replace(/some\(|(std::cmp::)?ordering::/g, "");
  if (new RegExp(`^(return )?${answer}\\)?(;|$)|(\\|\\||\\bor )${answer};?$`).test(code)) return true;
  const results = body.flatMap((token, at) =>
    syntaxText(token) === "return" ? [body[at + 1]?.text.toLowerCase()] : [],
  );
  return results.length > 0 && results.every((result) => result === answer) && /\breturn \w+;?$/.test(code);
}

/** The body of the method whose name is at `at`; empty when the name is only used there. */
function bracedBody(tokens: readonly Token[], at: number): Token[] {
  const rest = tokens.slice(at + 1, at + 30);
  const opening = rest.findIndex((token) => /^(\{|=>)$/.test(syntaxText(token)));
  const signature = printTokens(rest.slice(0, Math.max(0, opening)));
  const isCall = syntaxText(tokens[at - 1]) === "." && signature.startsWith("(");
  if (isCall || !/^\]?([:=](function)?)?\([^()]*\)[^(){};=&|]*$/.test(signature)) return [];
  const start = at + 1 + opening + Number(syntaxText(rest[opening]) === "=>" && syntaxText(rest[opening + 1]) === "{");
  const body = tokensInBrackets(tokens, start, MAX_BODY_TOKENS);
  const end = body.findIndex((token) => /^[,;]$/.test(syntaxText(token)));
  return syntaxText(tokens[start]) === "{" || end < 0 ? body : body.slice(0, end);
}

function indentedBody(tokens: readonly Token[], at: number, lines: readonly string[]): Token[] {
  const rest = tokens.slice(at + 1, at + MAX_BODY_TOKENS);
  const isLambda = /^[=:]lambda/.test(printTokens(rest.slice(0, 2)));
  if (!isLambda && syntaxText(tokens[at - 1]) !== "def") return [];
  const line = tokens[at]?.line ?? 0;
  const signature = isLambda ? 1 : tokensInBrackets(tokens, at + 1).length + 1;
  const body = rest.slice(rest.findIndex((token, index) => index >= signature && syntaxText(token) === ":") + 1);
  const end = body.findIndex((token) => token.line > line && indentOf(lines, token.line) <= indentOf(lines, line));
  return end < 0 ? body : body.slice(0, end);
}
