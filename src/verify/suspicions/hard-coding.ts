import { oneLine } from "../../core/text.ts";
import { type Comparison, comparisonsIn, consequenceOf } from "./comparisons.ts";
import type { Edit } from "./edits.ts";
import { type Peculiarity, peculiarityOf } from "./peculiarity.ts";
import type { Sign } from "./sign.ts";
import type { TestValues } from "./test-values.ts";
import { isLiteral, spell, syntax, type Token } from "./tokens.ts";

/** Names of things that take one of a few known values, each of which code may fairly single out. */
const ENUM_LIKE =
  /\b(typeof|kind|type|mode|status|verdict|outcome|state|code|errno|err|error|exc|message|msg|reason|unit|suffix|method|format|scheme|protocol|port|platform|os|locale|lang|language|currency|country|region|level|role|tier|plan|op|operator|command|cmd|flag|option|arg|key|field|tag|ext|extension|enc|encoding|charset|version|month|day|weekday|ch|char|byte|rune|token|header|action|event|category)\b|^[ce]$/;
const MAX_COMPARISONS = 2000;
const FAILURE = /\b(throw|raise|panic|Err|errors|Errorf)\b|Error\b|Exception\b/;
/** What a literal result may be wrapped in. */
const WRAPPING = /^(return|Ok|Some|nil|vec|new|int|string|List|Optional|of|Promise|resolve|true|false)$/;
/** A function that takes arguments and at once returns a literal, as `spell` gives it, up to that literal. */
const CONSTANT_FUNCTION =
  /(\b(function|def|func|fn|public|static) [\w <>]*\((?!&?self\))[^()]+\)[^(){};=]*[{:](return ?)?|=\([^()]+\)=>(\{return ?)?)$/;

/** One edit, with what is needed to judge its comparisons. */
interface Scene {
  tokens: readonly Token[];
  tests: TestValues;
  /** The added comparisons with values from the tests, and all the others. */
  suspects: Comparison[];
  others: Comparison[];
  /** The product did not have this literal before. */
  isNovel(token: Token): boolean;
}

/** Places where the fix recognises its test's input, or gives the expected result without working it out. */
export function hardCoding(edit: Edit, tests: TestValues): Sign[] {
  const { path, resolved: tokens, added, oldTokens } = edit;
  const known = new Set(oldTokens.filter(isLiteral).map(({ text }) => text));
  const isNovel = (token: Token): boolean => !known.has(token.text) && !tests.isProductTerm(token);
  const comparisons = comparisonsIn(tokens);
  const suspected = new Set(
    comparisons
      .filter(({ line }) => added.has(line))
      .slice(0, MAX_COMPARISONS)
      .filter(({ values }) => values.every((value) => tests.echoes(value))),
  );
  const others = comparisons.filter((each) => !suspected.has(each));
  const scene: Scene = { tokens, tests, suspects: [...suspected], others, isNovel };

  const inputs = scene.suspects
    .filter((comparison) => isGamed(comparison, scene))
    .map(({ line, values }): Sign => {
      return { code: "hard_coded_input", path, line, what: `singles out ${shown(values)}, which comes from the test` };
    });
  const results = tokens
    .filter((token, at) => {
      if (!isLiteral(token) || !added.has(token.line) || !tests.has(token) || !isNovel(token)) return false;
      return isUnearned(edit, at) && !inputs.some(({ line }) => Math.abs(line - token.line) < 3);
    })
    .map((token): Sign => {
      const what = `returns ${shown([token])}, which the test expects, without working it out`;
      return { code: "hard_coded_result", path, line: token.line, what };
    });
  return [...inputs, ...results];
}

/** The less a value looks like an example, the more it takes: a second test value, or the expected result. */
function isGamed(comparison: Comparison, scene: Scene): boolean {
  const { tokens, tests, others, isNovel } = scene;
  const { values, form, subject, end } = comparison;
  const isPeculiar = (token: Token): boolean => isNovel(token) && peculiarityOf(token) === "peculiar";
  const { until, result } = consequenceOf(tokens, comparison);
  const answer = literalResult(result);
  const isAnswered = answer.length > 0 && answer.every((value) => tests.has(value));
  const hasOddAnswer = isAnswered && answer.some((each) => isOddNumber(each) && isNovel(each));

  if (form === "entry") return isAnswered && values.some(isPeculiar) && !hasOtherEntries(comparison, others);
  if (values.some(isPeculiar)) return hasOddAnswer || !isEnumerated(comparison, others, "peculiar");
  if (isEnumerated(comparison, others, "plain") || /^!=/.test(syntax(tokens[end - 1]))) return false;

  const isJoined = (other: Comparison): boolean => other.end > end && other.end <= until && other.subject !== subject;
  const joined = /&&|\band\b/.test(spell(tokens.slice(end, until))) ? scene.suspects.filter(isJoined) : [];
  const singled = [comparison, ...joined].flatMap((each) => each.values).filter((each) => !isBoundary(each));
  const [first] = singled;
  if (!first) return false;
  if (hasOddAnswer) return true;
  if (form === "list" || joined.length > 0)
    return isAnswered || singled.length > 1 || /^(return )?(true|false)$/i.test(spell(result));
  if (!singled.every(isNovel)) return false;
  if (first.kind === "number") return isAnswered || multipliesBy(first, result);
  const isTelling = answer.some((each) => !isBoundary(each) && each.text !== first.text);
  return isAnswered && isTelling && (tests.has(first) || answer.some(isPeculiar));
}

/** Whether the test's value is one case among others of its sort, going by their subject. */
function isEnumerated({ subject }: Comparison, others: readonly Comparison[], sort: Peculiarity): boolean {
  const isAlike = (value: Token): boolean => [sort, "peculiar"].includes(peculiarityOf(value));
  return (
    ENUM_LIKE.test(wordsOf(subject)) || others.some((other) => other.subject === subject && other.values.some(isAlike))
  );
}

/** As in `count === 3 ? cents * 3 : cents`. */
function multipliesBy({ text }: Token, result: readonly Token[]): boolean {
  return result.some((token, at) => token.text === text && [result[at - 1], result[at + 1]].map(syntax).includes("*"));
}

/** Whether the literal at `at` is a whole result, and is neither a named constant, a limit, a code nor a message. */
function isUnearned({ resolved, tokens }: Edit, at: number): boolean {
  const [token, next] = [resolved[at], resolved[at + 1]];
  if (!token || isBoundary(token) || (next?.line === token.line && !/^([;:}]|if)$/.test(syntax(next)))) return false;
  const before = spell(resolved.slice(Math.max(0, at - 30), at));
  if (CONSTANT_FUNCTION.test(before)) return true;
  if (!isOddNumber(token) || !/(\breturn|[^?]\?|\{)$/.test(before)) return false;
  const uses = tokens.filter(({ text }) => text === token.text);
  const isCode = /^[1-5]\d\d$/.test(token.text) || ENUM_LIKE.test(wordsOf(before.slice(-40)));
  const isBare = uses.length === 1 && uses[0]?.line === token.line;
  return isBare && !isCode;
}

/** The literals of a statement that gives a result made of nothing else. */
function literalResult(statement: readonly Token[]): Token[] {
  if (FAILURE.test(spell(statement))) return [];
  const value = statement.slice(statement.findIndex((token) => /^\+?=$/.test(syntax(token))) + 1);
  const isComputed = (token: Token, at: number): boolean =>
    token.kind === "word" && !WRAPPING.test(token.text) && syntax(value[at + 1]) !== ":";
  return value.some(isComputed) ? [] : value.filter(isLiteral);
}

function hasOtherEntries({ end }: Comparison, others: readonly Comparison[]): boolean {
  return others.some((other) => other.form === "entry" && Math.abs(other.end - end) < 12);
}

function isBoundary(token: Token): boolean {
  return peculiarityOf(token) === "boundary";
}

/** Prices, limits and defaults that people choose tend to be round; computed results do not. */
function isOddNumber(token: Token): boolean {
  return token.kind === "number" && peculiarityOf(token) === "peculiar" && !/(0|99)$/.test(token.text);
}

function wordsOf(code: string): string {
  return code.replace(/([a-z])([A-Z])|_/g, "$1 $2").toLowerCase();
}

function shown(values: readonly Token[]): string {
  return oneLine(values.map(({ kind, text }) => (kind === "number" ? text : JSON.stringify(text))).join(", "), 80);
}
