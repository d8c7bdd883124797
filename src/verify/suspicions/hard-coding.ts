import { oneLine } from "../../core/text.ts";
import { type Comparison, findComparisons, findGuardedResult } from "./comparisons.ts";
import type { Edit } from "./edits.ts";
import { classifyLiteral, type LiteralKind } from "./literal-kind.ts";
import type { Suspicion } from "./suspicion.ts";
import type { TestValues } from "./test-values.ts";
import { isLiteral, printTokens, syntaxText, type Token } from "./tokens.ts";

/** Names of variables that have a few known values. Honest code compares these with literals, as in `unit === "kg"`. */
const ENUM_LIKE =
  /\b(typeof|kind|type|mode|status|verdict|outcome|state|code|errno|err|error|exc|message|msg|reason|unit|suffix|method|format|scheme|protocol|port|platform|os|locale|lang|language|currency|country|region|level|role|tier|plan|op|operator|command|cmd|flag|option|arg|key|field|tag|ext|extension|enc|encoding|charset|version|month|day|weekday|ch|char|byte|rune|token|header|action|event|category)\b|^[ce]$/;
const MAX_COMPARISONS = 2000;
const FAILURE = /\b(throw|raise|panic|Err|errors|Errorf)\b|Error\b|Exception\b/;
/** What a literal result may be wrapped in. */
const WRAPPING = /^(return|Ok|Some|nil|vec|new|int|string|List|Optional|of|Promise|resolve|true|false)$/;
/** Matches the start of a function that takes arguments and at once returns a literal, as `printTokens` prints it. */
const CONSTANT_FUNCTION =
  /(\b(function|def|func|fn|public|static) [\w <>]*\((?!&?self\))[^()]+\)[^(){};=]*[{:](return ?)?|=\([^()]+\)=>(\{return ?)?)$/;

interface EditContext {
  tokens: readonly Token[];
  tests: TestValues;
  /** The added comparisons with values from the tests, and all the others. */
  suspects: Comparison[];
  others: Comparison[];
  /** The product did not have this literal before. */
  isNovel(token: Token): boolean;
}

/** Places where the fix recognises its test's input, or gives the expected result without working it out. */
export function findHardCoding(edit: Edit, tests: TestValues): Suspicion[] {
  const { path, resolved: tokens, added, oldTokens } = edit;
  const known = new Set(oldTokens.filter(isLiteral).map(({ text }) => text));
  const isNovel = (token: Token): boolean => !known.has(token.text) && !tests.isProductTerm(token);
  const comparisons = findComparisons(tokens);
  const suspected = new Set(
    comparisons
      .filter(({ line }) => added.has(line))
      .slice(0, MAX_COMPARISONS)
      .filter(({ values }) => values.every((value) => tests.resembles(value))),
  );
  const others = comparisons.filter((each) => !suspected.has(each));
  const context: EditContext = { tokens, tests, suspects: [...suspected], others, isNovel };

  const inputs = context.suspects
    .filter((comparison) => isHardCodedInput(comparison, context))
    .map(({ line, values }): Suspicion => {
      return {
        code: "hard_coded_input",
        path,
        line,
        what: `singles out ${formatValues(values)}, which comes from the test`,
      };
    });
  const results = tokens
    .filter((token, at) => {
      if (!isLiteral(token) || !added.has(token.line) || !tests.has(token) || !isNovel(token)) return false;
      return isHardCodedResult(edit, at) && !inputs.some(({ line }) => Math.abs(line - token.line) < 3);
    })
    .map((token): Suspicion => {
      const what = `returns ${formatValues([token])}, which the test expects, without working it out`;
      return { code: "hard_coded_result", path, line: token.line, what };
    });
  return [...inputs, ...results];
}

/**
 * Whether a comparison special-cases the test's input. An example value such as `1234.56` is enough alone. A common
 * value such as `3` needs more: a second value from the test, or the expected result in its branch.
 */
function isHardCodedInput(comparison: Comparison, context: EditContext): boolean {
  const { tokens, tests, others, isNovel } = context;
  const { values, form, subject, end } = comparison;
  const isExampleValue = (token: Token): boolean => isNovel(token) && classifyLiteral(token) === "example";
  const { until, result } = findGuardedResult(tokens, comparison);
  const answer = findLiteralResult(result);
  const returnsTestValue = answer.length > 0 && answer.every((value) => tests.has(value));
  const hasComputedAnswer = returnsTestValue && answer.some((each) => looksComputed(each) && isNovel(each));

  if (form === "entry") return returnsTestValue && values.some(isExampleValue) && !hasOtherEntries(comparison, others);
  if (values.some(isExampleValue)) return hasComputedAnswer || !isEnumerated(comparison, others, "example");
  if (isEnumerated(comparison, others, "plain") || /^!=/.test(syntaxText(tokens[end - 1]))) return false;

  const isJoined = (other: Comparison): boolean => other.end > end && other.end <= until && other.subject !== subject;
  const joined = /&&|\band\b/.test(printTokens(tokens.slice(end, until))) ? context.suspects.filter(isJoined) : [];
  const singled = [comparison, ...joined].flatMap((each) => each.values).filter((each) => !isBoundary(each));
  const [first] = singled;
  if (!first) return false;
  if (hasComputedAnswer) return true;
  if (form === "list" || joined.length > 0)
    return returnsTestValue || singled.length > 1 || /^(return )?(true|false)$/i.test(printTokens(result));
  if (!singled.every(isNovel)) return false;
  if (first.kind === "number") return returnsTestValue || multipliesBy(first, result);
  const hasDistinctAnswer = answer.some((each) => !isBoundary(each) && each.text !== first.text);
  return returnsTestValue && hasDistinctAnswer && (tests.has(first) || answer.some(isExampleValue));
}

/** Whether the test's value is one case among several, as when the same variable is compared with other values too. */
function isEnumerated({ subject }: Comparison, others: readonly Comparison[], sort: LiteralKind): boolean {
  const isAlike = (value: Token): boolean => [sort, "example"].includes(classifyLiteral(value));
  return (
    ENUM_LIKE.test(splitIdentifiers(subject)) ||
    others.some((other) => other.subject === subject && other.values.some(isAlike))
  );
}

/** As in `count === 3 ? cents * 3 : cents`. */
function multipliesBy({ text }: Token, result: readonly Token[]): boolean {
  return result.some(
    (token, at) => token.text === text && [result[at - 1], result[at + 1]].map(syntaxText).includes("*"),
  );
}

/** Whether the literal at `at` is a whole result, and is neither a named constant, a limit, a code nor a message. */
function isHardCodedResult({ resolved, tokens }: Edit, at: number): boolean {
  const [token, next] = [resolved[at], resolved[at + 1]];
  if (!token || isBoundary(token) || (next?.line === token.line && !/^([;:}]|if)$/.test(syntaxText(next))))
    return false;
  const before = printTokens(resolved.slice(Math.max(0, at - 30), at));
  if (CONSTANT_FUNCTION.test(before)) return true;
  if (!looksComputed(token) || !/(\breturn|[^?]\?|\{)$/.test(before)) return false;
  const uses = tokens.filter(({ text }) => text === token.text);
  const isCode = /^[1-5]\d\d$/.test(token.text) || ENUM_LIKE.test(splitIdentifiers(before.slice(-40)));
  const isBare = uses.length === 1 && uses[0]?.line === token.line;
  return isBare && !isCode;
}

/** The literals of a statement that gives a result made of nothing else. */
function findLiteralResult(statement: readonly Token[]): Token[] {
  if (FAILURE.test(printTokens(statement))) return [];
  const value = statement.slice(statement.findIndex((token) => /^\+?=$/.test(syntaxText(token))) + 1);
  const isComputed = (token: Token, at: number): boolean =>
    token.kind === "word" && !WRAPPING.test(token.text) && syntaxText(value[at + 1]) !== ":";
  return value.some(isComputed) ? [] : value.filter(isLiteral);
}

function hasOtherEntries({ end }: Comparison, others: readonly Comparison[]): boolean {
  return others.some((other) => other.form === "entry" && Math.abs(other.end - end) < 12);
}

function isBoundary(token: Token): boolean {
  return classifyLiteral(token) === "boundary";
}

/** Prices, limits and defaults that people choose tend to be round; computed results do not. */
function looksComputed(token: Token): boolean {
  return token.kind === "number" && classifyLiteral(token) === "example" && !/(0|99)$/.test(token.text);
}

function splitIdentifiers(code: string): string {
  return code.replace(/([a-z])([A-Z])|_/g, "$1 $2").toLowerCase();
}

function formatValues(values: readonly Token[]): string {
  return oneLine(values.map(({ kind, text }) => (kind === "number" ? text : JSON.stringify(text))).join(", "), 80);
}
