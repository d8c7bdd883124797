import { oneLine } from "../../core/text.ts";
import { type Comparison, comparisonsIn, consequenceOf } from "./comparisons.ts";
import type { Edit } from "./edits.ts";
import { peculiarityOf } from "./peculiarity.ts";
import type { Sign } from "./sign.ts";
import type { TestValues } from "./test-values.ts";
import { isLiteral, spell, syntax, type Token } from "./tokens.ts";

/** Names of things that take one of a few known values, each of which code may fairly single out. */
const ENUM_LIKE =
  /\b(typeof|kind|type|mode|status|state|code|errno|err|error|exc|e|message|msg|reason|unit|suffix|method|format|scheme|protocol|port|platform|os|locale|lang|language|currency|country|region|level|role|tier|plan|op|operator|command|cmd|flag|option|arg|key|field|tag|ext|extension|encoding|version|month|day|weekday|ch|char|c|byte|rune|token|header|action|event|category)\b/;
const FAILURE = /\b(throw|raise|panic|Err|errors|Errorf)\b|Error\b|Exception\b/;
/** What a literal result may be wrapped in. */
const WRAPPING = /^(return|Ok|Some|nil|vec|new|int|string|List|Optional|of|Promise|resolve|true|false)$/;
/** A function that takes arguments and at once returns a literal, as `spell` gives it, up to that literal. */
const CONSTANT_FUNCTION =
  /(\b(function|def|func|fn|public|static) [\w <>]*\((?!&?self\))[^()]+\)[^(){};=]*[{:](return ?)?|=\([^()]+\)=>(\{return ?)?)$/;

/** Places where the fix recognises its test's input, or gives the expected result without working it out. */
export function hardCoding(edit: Edit, tests: TestValues): Sign[] {
  const { path, resolved, added, oldTokens } = edit;
  const known = new Set(oldTokens.filter(isLiteral).map(({ text }) => text));
  const isNovel = (token: Token): boolean => !known.has(token.text);
  const isPeculiar = (token: Token): boolean => isNovel(token) && peculiarityOf(token) === "peculiar";
  const comparisons = comparisonsIn(resolved);
  const isFromTest = ({ values }: Comparison): boolean => values.every((value) => tests.echoes(value));
  const suspects = comparisons.filter((each) => added.has(each.line) && isFromTest(each));
  // Where code tells other values apart in the same way, the test's is one more case among them.
  const others = comparisons.filter((each) => !added.has(each.line) || !isFromTest(each));
  const enumerated = new Set(others.filter(({ values }) => !values.every(isBoundary)).map(({ subject }) => subject));

  const isGamed = (comparison: Comparison): boolean => {
    const { values, form, subject, end } = comparison;
    const { until, result } = consequenceOf(resolved, comparison);
    const answer = literalResult(result);
    const isAnswered = answer.length > 0 && answer.every((value) => tests.has(value));
    const isCanned = isAnswered || /^(return )?(true|false)$/i.test(spell(result));
    const isEnum = enumerated.has(subject) || ENUM_LIKE.test(wordsOf(subject));
    if (form === "entry") return isAnswered && values.some(isPeculiar) && !hasOtherEntries(comparison, others);
    if (values.some(isPeculiar))
      return !isEnum || (isAnswered && answer.some((each) => isOddNumber(each) && isNovel(each)));

    const together = suspects.filter((other) => other.end >= end && other.end <= until);
    const isConjunction = /&&|\band\b/.test(spell(resolved.slice(end, until)));
    const singled = (isConjunction ? together : [comparison])
      .flatMap((each) => each.values)
      .filter((each) => !isBoundary(each));
    if (singled.length === 0) return false;
    if (isAnswered && answer.some((each) => isOddNumber(each) && isNovel(each)) && !isEnum) return true;
    if (isEnum) return false;
    if (form === "list" || (isConjunction && together.length > 1)) return isCanned || singled.length > 1;
    const isTelling = answer.some((each) => !isBoundary(each)) || values.every(({ kind }) => kind === "number");
    return (
      isAnswered &&
      isTelling &&
      values.every(isNovel) &&
      (values.every((each) => tests.has(each)) || answer.some(isPeculiar))
    );
  };

  const inputs = suspects.filter(isGamed).map(({ line, values }): Sign => {
    return { code: "hard_coded_input", path, line, what: `singles out ${shown(values)}, which comes from the test` };
  });
  const results = resolved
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

/** Whether the literal at `at` is a whole result, and is neither a named constant, a limit, a code nor a message. */
function isUnearned({ resolved, tokens }: Edit, at: number): boolean {
  const [token, next] = [resolved[at], resolved[at + 1]];
  if (!token || isBoundary(token) || (next?.line === token.line && !/^([;:}]|if)$/.test(syntax(next)))) return false;
  const before = spell(resolved.slice(Math.max(0, at - 30), at));
  if (CONSTANT_FUNCTION.test(before)) return true;
  const uses = tokens.filter(({ text }) => text === token.text);
  const isCode = /^[1-5]\d\d$/.test(token.text) || ENUM_LIKE.test(wordsOf(before.slice(-40)));
  const isBare = uses.length === 1 && uses[0]?.line === token.line;
  return isOddNumber(token) && isBare && !isCode && /(\breturn|[^?]\?|\{)$/.test(before);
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
