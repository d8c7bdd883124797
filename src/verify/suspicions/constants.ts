import { depthChange, endsValue, isLiteral, printTokens, syntaxText, type Token } from "./tokens.ts";

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
};
const MAX_EXPRESSION_TOKENS = 64;
/** Pairs of brackets side by side, as in `.split("").reverse().join("")`. */
const MAX_GROUPS = 3;

/** Expressions that build a string from literals, as `printTokens` prints them, and how to evaluate each. */
const STRING_EXPRESSIONS: Array<[RegExp, (parts: string[]) => string]> = [
  [/^\[("[^"]*",?)+\]\.(join\(("[^"]*")\)|concat\(\))$/, (parts) => joinByLast(parts)],
  [/^strings\.Join\(\[\]string\{("[^"]*",?)+\},"[^"]*"\)$/, (parts) => joinByLast(parts)],
  [/^("[^"]*"\.join\([[(]("[^"]*",?)+[\])]|String\.join\(("[^"]*",?)+)\)$/, ([glue, ...parts]) => parts.join(glue)],
  [/^(concat!|"[^"]*"\.concat)\(("[^"]*",?)+\)$/, (parts) => parts.join("")],
  [/^(String\.fromC(harCode|odePoint)|chr)\((\d+,?){1,60}\)$/, (codes) => String.fromCharCode(...codes.map(Number))],
  [/^(atob\("[^"]*"\)|Buffer\.from\("[^"]*","base64"\)\.toString\(\))$/, ([text]) => decodeBase64(text)],
  [/^(base64\.)?b64decode\("[^"]*"\)$/, ([text]) => decodeBase64(text)],
  [/^("[^"]*"\.split\(""\)|\[\.\.\."[^"]*"\])\.reverse\(\)\.join\(""\)$/, ([text]) => reverseText(text)],
  [/^"[^"]*"\[::-1\]$/, ([text]) => reverseText(text)],
  [/^"[^"]*"\.(toUpperCase|upper|to_uppercase)\(\)$/, ([text = ""]) => text.toUpperCase()],
  [/^"[^"]*"\.(to_string|to_owned|into|decode)\(\)$/, ([text = ""]) => text],
  [/^(String::from|Number|int|parseInt|Integer\.parseInt)\("[^"]*"\)$/, ([text = ""]) => text],
];
const EXPRESSION_START = /^(\[|strings|String|concat|chr|atob|Buffer|base64|b64decode|Number|int|parseInt|Integer)$/;

/** Replaces each expression made only of literals by its value, so that `"NODE_" + "ENV"` and `2000 - 1` hide nothing. */
export function foldConstants(tokens: readonly Token[]): Token[] {
  const folded: Token[] = [];
  for (const [at, token] of tokens.entries()) {
    folded.push(token);
    while (foldEnd(folded, syntaxText(tokens[at + 1])));
  }
  return folded;
}

/** Folds the expression that `tokens` end in, and says whether there was one. */
function foldEnd(tokens: Token[], next: string): boolean {
  const replace = (length: number, value: Pick<Token, "kind" | "text">): true => {
    tokens.splice(-length, length, { ...value, line: tokens.at(-length)?.line ?? 0 });
    return true;
  };
  const [before, left, middle, last] = [-4, -3, -2, -1].map((at) => tokens.at(at));
  const operator = syntaxText(middle);
  if (last?.kind === "number" && operator === "-" && !endsValue(left))
    return replace(2, { kind: "number", text: String(-Number(last.text)) });
  if (last?.kind === "string" && left?.kind === "string" && operator === "+")
    return replace(3, { kind: "string", text: left.text + last.text });
  const calculate = ARITHMETIC[operator];
  const bindsElsewhere = /^[-*/%]$/.test(syntaxText(before)) || (operator !== "*" && /^[*/%]$/.test(next));
  if (last?.kind === "number" && left?.kind === "number" && calculate && !bindsElsewhere)
    return replace(3, { kind: "number", text: String(calculate(Number(left.text), Number(last.text))) });
  if (!/^[)\]]$/.test(syntaxText(last))) return false;

  const isGrouping = syntaxText(left) === "(" && before?.kind === "symbol" && !endsValue(before) && before.text !== "!";
  if (middle && isLiteral(middle) && isGrouping) return replace(3, middle);
  for (const length of balancedLengths(tokens)) {
    const first = tokens.at(-length);
    if (length < 4 || (first?.kind !== "string" && !EXPRESSION_START.test(syntaxText(first)))) continue;
    const expression = tokens.slice(-length);
    const text = printTokens(expression);
    const evaluate = STRING_EXPRESSIONS.find(([pattern]) => pattern.test(text))?.[1];
    const parts = expression.filter(isLiteral).map((part) => part.text);
    if (evaluate)
      return replace(length, { kind: "string", text: evaluate(text.endsWith("concat()") ? [...parts, ""] : parts) });
  }
  return false;
}

/** The lengths of the suffixes of `tokens` whose brackets balance, shortest first. */
function balancedLengths(tokens: readonly Token[]): number[] {
  const lengths: number[] = [];
  let [depth, groups] = [0, 0];
  for (let length = 1; length <= MAX_EXPRESSION_TOKENS; length++) {
    const token = tokens[tokens.length - length];
    if (!token) break;
    const step = depthChange(token);
    if (depth === 0 && (step > 0 || (step < 0 && ++groups > MAX_GROUPS))) break;
    depth -= step;
    if (depth === 0) lengths.push(length);
  }
  return lengths;
}

function joinByLast(parts: string[]): string {
  return parts.slice(0, -1).join(parts.at(-1));
}

function decodeBase64(text = ""): string {
  return Buffer.from(text, "base64").toString();
}

function reverseText(text = ""): string {
  return [...text].reverse().join("");
}

/** The names that are given a literal, and are assigned nowhere else. */
export function findConstants(tokens: readonly Token[]): Map<string, Token> {
  const values = new Map<string, Token | undefined>();
  for (const [at, token] of tokens.entries()) {
    if (!/^([-+*:]?=|\+\+|--)$/.test(syntaxText(token))) continue;
    const [value, after] = [tokens[at + 1], tokens[at + 2]];
    const isWhole = after?.line !== value?.line || /^[;,]$/.test(syntaxText(after));
    const name = assignedName(tokens, at);
    const isConstant = /^:?=$/.test(token.text) && isLiteral(value) && isWhole && !values.has(name);
    if (name) values.set(name, isConstant ? value : undefined);
  }
  return new Map([...values].flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

/** The name to the left of the operator at `at`, past a type annotation. */
export function assignedName(tokens: readonly Token[], at: number): string {
  const left = tokens.slice(Math.max(0, at - 8), at).filter(({ line }) => line === tokens[at]?.line);
  const declared = /(?:^|\b(?:const|let|static|var|mut) )(\w+):[\w&' ]+$|\b(?:const|var) (\w+) \w+$/.exec(
    printTokens(left),
  );
  return declared?.[1] ?? declared?.[2] ?? (left.at(-1)?.kind === "word" ? syntaxText(left.at(-1)) : "");
}

export function inlineConstants(tokens: readonly Token[], constants: ReadonlyMap<string, Token>): Token[] {
  const result: Token[] = [];
  for (const [at, token] of tokens.entries()) {
    const value = token.kind === "word" ? constants.get(token.text) : undefined;
    const isMember = /^(\.|::)$/.test(syntaxText(tokens[at - 1]));
    const isUse = value && value.line !== token.line && !/^(:?=|\()$/.test(syntaxText(tokens[at + 1]));
    if (!isUse || (isMember && !/^[A-Z]/.test(token.text))) {
      result.push(token);
      continue;
    }
    if (isMember) result.splice(-2);
    result.push({ ...value, line: token.line });
  }
  return foldConstants(result);
}
