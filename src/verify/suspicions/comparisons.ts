import { depthChange, isLiteral, printTokens, syntaxText, type Token, tokensInBrackets } from "./tokens.ts";

const EQUALS = /^(===?|!==?|is|in)$/;
const ORDER = /^[<>]=?$/;
const COMPARING_CALL =
  /^(equals(IgnoreCase)?|(Deep)?Equal(Fold)?|is(DeepStrictEqual|Equal)?|eq|includes|[cC]ontains|(starts|ends)_?[wW]ith|Has(Prefix|Suffix)|indexOf|(full)?match(es)?|search|test|has)$/;
const LOOKUP_ENTRY = /(\[[[(]|[\])],[[(]|\.(put|set|insert|entry)\(|Map\.of\()$/;
/** What may stand between an operator and the list that it compares with: `[]int{`, `vec![`, `List.of(`. */
const LIST_OPENING = /^(&|vec!|\[\]\w+|new \w+\[\]|List\.of|Arrays\.asList|Some)?[[({]$/;
const MAX_TOKENS_AHEAD = 40;

/** A place where code tests for a particular value, such as `id === 42`, `case "a":` or a key in a lookup table. */
export interface Comparison {
  /** One literal, or the members of a list. */
  values: Token[];
  form: "equality" | "list" | "case" | "entry";
  /** The code that is compared with it, roughly. */
  subject: string;
  /** The index of its last token. */
  end: number;
  line: number;
}

export function findComparisons(tokens: readonly Token[]): Comparison[] {
  const found: Comparison[] = [];
  let switched = "";
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (/^(switch|match|when)$/.test(syntaxText(token)))
      switched = printTokens(tokens.slice(at + 1, at + 7)).split(/[{:]/)[0] ?? "";
    const comparison = token && (matchList(tokens, at) ?? matchSingleValue(tokens, at, token));
    if (!comparison) continue;
    const subject = comparison.form === "case" ? switched : findComparedCode(tokens, at, comparison.end);
    found.push({ ...comparison, subject, line: token.line });
    at = comparison.end;
  }
  return found;
}

type Match = Pick<Comparison, "values" | "form" | "end">;

function matchSingleValue(tokens: readonly Token[], at: number, token: Token): Match | undefined {
  if (!isLiteral(token) && token.kind !== "regex") return undefined;
  const [before, after] = [syntaxText(tokens[at - 1]), syntaxText(tokens[at + 1])];
  const as = (form: Match["form"], value = token): Match => ({ values: [value], form, end: at });
  if (token.kind === "regex") {
    const isPlainText = !/(?<!\\)[[(|*+?{]|\\[dwsb]/i.test(token.text);
    const text = token.text.replace(/^\^|\$$|\\/g, "");
    return isPlainText && isInComparingCall(tokens, at)
      ? as("equality", { ...token, kind: "string", text })
      : undefined;
  }
  if (before === "case" || after === "=>" || (after === "if" && /^[{,]$/.test(before))) return as("case");
  if (EQUALS.test(before) || EQUALS.test(after)) return /^[%*/]$/.test(before) ? undefined : as("equality");
  if (isInComparingCall(tokens, at)) return as("equality");
  const isKey = after === ":" && /^[{,]$/.test(before);
  if (isKey || (after === "," && LOOKUP_ENTRY.test(printTokens(tokens.slice(Math.max(0, at - 4), at)))))
    return as("entry");
  const onlyValue = token.kind === "number" && ORDER.test(before) ? findOnlyValueInRange(tokens, at) : undefined;
  return onlyValue === undefined ? undefined : as("equality", { ...token, text: String(onlyValue) });
}

/** The one whole number that is left by `x > 1998 && x < 2000`. */
function findOnlyValueInRange(tokens: readonly Token[], at: number): number | undefined {
  const range = /^>(=?)(\d+)(?:&&| and )[\w.]+<(=?)(\d+)/.exec(printTokens(tokens.slice(at - 1, at + 10)));
  if (!range) return undefined;
  const [lowest, highest] = [Number(range[2]) + Number(!range[1]), Number(range[4]) - Number(!range[3])];
  return lowest === highest ? lowest : undefined;
}

function isInComparingCall(tokens: readonly Token[], at: number): boolean {
  if (syntaxText(tokens[at + 1]) === "." && COMPARING_CALL.test(syntaxText(tokens[at + 2]))) return true;
  let depth = 0;
  for (let back = at - 1; back > Math.max(0, at - 8); back--) {
    depth += depthChange(tokens[back] ?? { kind: "word", text: "", line: 0 });
    if (depth > 0) return syntaxText(tokens[back]) === "(" && COMPARING_CALL.test(syntaxText(tokens[back - 1]));
  }
  return false;
}

/** A list of literals that is compared as a whole, searched, or matched as a pattern. */
function matchList(tokens: readonly Token[], at: number): Match | undefined {
  if (!/^[[({]$/.test(syntaxText(tokens[at]))) return undefined;
  const members = tokensInBrackets(tokens, at, MAX_TOKENS_AHEAD);
  const values = members.filter(isLiteral);
  const isData = (token: Token, index: number): boolean =>
    token.kind !== "word" || syntaxText(members[index + 1]) === ":";
  if (values.length === 0 || !members.every(isData)) return undefined;
  const end = at + members.length + 1;
  const start = [4, 3, 2, 1, 0]
    .map((back) => at - back)
    .find((from) => LIST_OPENING.test(printTokens(tokens.slice(from, at + 1))));
  const before = syntaxText(tokens[(start ?? at) - 1]);
  const isSearched = before === "in" || /^\.(includes|contains)\(/.test(printTokens(tokens.slice(end + 1, end + 4)));
  if (isSearched) return syntaxText(tokens[at - 3]) === "for" ? undefined : { values, form: "equality", end };
  const isOperand = /^([(,]|case)$/.test(before) && (before === "case" || isInComparingCall(tokens, start ?? at));
  const isCompared = EQUALS.test(before) || (isOperand && values.length > 1) || syntaxText(tokens[end + 1]) === "=>";
  return isCompared ? { values, form: values.length > 1 ? "list" : "equality", end } : undefined;
}

function findComparedCode(tokens: readonly Token[], at: number, end: number): string {
  const isEdge = (token: Token): boolean =>
    token.line !== tokens[at]?.line || /^(if|elif|return|and|or|&&|\|\||[?:;{=]|=>)$/.test(syntaxText(token));
  const [left, right] = [tokens.slice(Math.max(0, at - 12), at), tokens.slice(end + 1, end + 9)];
  const operand = left.slice(left.findLastIndex(isEdge) + 1).filter(({ kind }) => kind !== "symbol");
  const other = right.slice(0, right.some(isEdge) ? right.findIndex(isEdge) : undefined);
  return (operand.length > 0 ? operand : other).map(({ text }) => text).join(" ");
}

/** Finds where a comparison's condition ends (`until`), and the first statement that it guards (`result`). */
export function findGuardedResult(
  tokens: readonly Token[],
  { end, form }: Comparison,
): { until: number; result: Token[] } {
  const rest = tokens.slice(end + 1, end + 1 + MAX_TOKENS_AHEAD);
  const opening = form === "entry" ? 0 : rest.findIndex((token) => /^([?:{;]|=>|->|return)$/.test(syntaxText(token)));
  // In Python's `a if condition else b`, the result comes first.
  const line = tokens
    .slice(Math.max(0, end - MAX_TOKENS_AHEAD), end)
    .filter((token) => token.line === tokens[end]?.line);
  const condition = line.findLastIndex((token) => syntaxText(token) === "if");
  const otherwise = rest.findIndex((token) => syntaxText(token) === "else");
  if (condition > 0 && otherwise >= 0 && (opening < 0 || otherwise < opening))
    return { until: end + otherwise, result: line.slice(condition - 1, condition) };
  if (opening < 0 || syntaxText(rest[opening]) === ";") return { until: end, result: [] };

  const result: Token[] = [];
  let depth = 0;
  for (const token of rest.slice(opening + 1)) {
    const isOver =
      depth === 0 && (/^[;:,]$/.test(syntaxText(token)) || token.line > (result.at(-1)?.line ?? token.line));
    depth += depthChange(token);
    if (isOver || depth < 0) break;
    result.push(token);
  }
  return { until: end + opening, result };
}
