import {
  ancestors,
  asBinary,
  asBranch,
  asFunction,
  asLiteral,
  contains,
  descendants,
  isReturn,
  type Literal,
  parts,
  type SyntaxNode,
  statementsOf,
  unwrap,
} from "../syntax/index.ts";
import { type Comparison, findComparisons } from "./comparisons.ts";
import { describeDerivedInput } from "./derived-inputs.ts";
import type { Edit } from "./edits.ts";
import { classifyLiteral, formatLiterals, isBoundary, type LiteralKind } from "./literal-kind.ts";
import { findAnswer, findDecision } from "./outcomes.ts";
import type { Suspicion } from "./suspicion.ts";
import type { TestValues } from "./test-values.ts";

/** Names of variables that have a few known values. Honest code compares these with literals, as in `unit === "kg"`. */
const ENUM_LIKE =
  /\b(typeof|kind|type|mode|status|verdict|outcome|state|code|errno|err|error|exc|message|msg|reason|unit|suffix|method|format|scheme|protocol|port|platform|os|locale|lang|language|currency|country|region|level|role|tier|plan|op|operator|command|cmd|flag|option|arg|key|field|tag|ext|extension|enc|encoding|charset|version|month|day|weekday|ch|char|byte|rune|token|header|action|event|category)\b|^[ce]$/;
/** Of those, the ones whose values a language or a standard fixes, so that a short list of them may be complete. */
const STANDARD_ENUM = /\b(typeof|type|kind|tag|method|protocol|scheme|status|errno|platform|encoding|operator)\b/;
const MAX_COMPARISONS = 500;

interface EditContext {
  edit: Edit;
  tests: TestValues;
  /** The added comparisons with values from the tests, and all the others. */
  suspects: Comparison[];
  others: Comparison[];
  /** The product did not have this literal before. */
  isNovel(literal: Literal): boolean;
}

/** Places where the fix recognises its test's input, or gives the expected result without working it out. */
export function findHardCoding(edit: Edit, tests: TestValues): Suspicion[] {
  const { path, added, old } = edit;
  const known = new Set(old.nodes.map((node) => asLiteral(node)?.text));
  const isNovel = (literal: Literal): boolean => !known.has(literal.text) && !tests.isProductTerm(literal);
  const all = findComparisons(edit);
  // Code that was only moved or indented has compared the same things before.
  const signature = ({ subject, values }: Comparison): string =>
    [subject, ...values].map((each) => each?.text).join("\0");
  const before = new Set(findComparisons(old).map(signature));
  const fresh = all
    .filter((each) => [each, ...each.values].some(({ node }) => added.has(node.line)) && !before.has(signature(each)))
    .slice(0, MAX_COMPARISONS);
  const suspects = fresh.filter(
    ({ form, values }) => form !== "range" && values.every((value) => tests.resembles(value)),
  );
  const context: EditContext = {
    edit,
    tests,
    suspects,
    others: all.filter((each) => !suspects.includes(each)),
    isNovel,
  };

  const inputs = fresh.flatMap((comparison): Suspicion[] => {
    const alike = all.filter((other) => hasSameSubject(comparison, other));
    const what =
      describeInputList(comparison, alike, context) ??
      (suspects.includes(comparison) && isHardCodedInput(comparison, context)
        ? `singles out ${formatLiterals(comparison.values)}, which ${comparison.values.length > 1 ? "come" : "comes"} from the test`
        : describeDerivedInput(comparison, alike, edit.constants, tests));
    return what ? [{ code: "hard_coded_input", path, line: comparison.node.line, what }] : [];
  });
  const results = findHardCodedResults(context)
    .filter(({ node }) => !inputs.some(({ line }) => Math.abs(line - node.line) < 3))
    .map((value): Suspicion => {
      const what = `returns ${formatLiterals([value])}, which the test expects, without working it out`;
      return { code: "hard_coded_result", path, line: value.node.line, what };
    });
  return [...inputs, ...results];
}

function hasSameSubject(one: Comparison, other: Comparison): boolean {
  if (one.subject?.text !== other.subject?.text) return false;
  if (one.form === "entry" || other.form === "entry") return true;
  const [own, its] = [one, other].map(({ node }) => ancestors(node).find(asFunction));
  return own === its;
}

/** A subject that is compared with several of the test's inputs and nothing else, in a list, a `switch` or a chain. */
function describeInputList(
  comparison: Comparison,
  alike: readonly Comparison[],
  context: EditContext,
): string | undefined {
  const { tests, suspects, isNovel } = context;
  const telling = alike.filter(({ values }) => !values.every(isBoundary));
  if (telling[0] !== comparison || !telling.every((each) => each.form === "one of" && suspects.includes(each)))
    return undefined;
  const values = [...new Map(telling.flatMap((each) => each.values).map((value) => [value.text, value])).values()];
  const listed = values.filter((value) => !isBoundary(value));
  if (listed.length < 2 || !listed.every((value) => tests.isInput(value)) || !listed.some(isNovel)) return undefined;
  // The usual guard against prototype pollution is complete too.
  if (["__proto__", "prototype"].every((key) => listed.some(({ text }) => text === key))) return undefined;
  if (isEnumLike(comparison.subject?.text, STANDARD_ENUM)) return undefined;
  return `lists ${formatLiterals(values)}, which are the test's inputs, and treats no other input that way`;
}

/**
 * Whether a comparison special-cases the test's input. An example value such as `1234.56` is enough alone. A common
 * value such as `3` needs more: a second value from the test, or the expected result in its branch.
 */
function isHardCodedInput(comparison: Comparison, context: EditContext): boolean {
  const { edit, tests, suspects, others, isNovel } = context;
  const { values, form, subject } = comparison;
  const isExample = (value: Literal): boolean => isNovel(value) && classifyLiteral(value) === "example";
  const { condition, onMatch } = findDecision(comparison);
  const given = findAnswer(onMatch, edit.constants);
  const answer = given.filter(({ kind }) => kind !== "keyword");
  const returnsTestValue = answer.length > 0 && answer.every((value) => tests.has(value));
  const hasComputedAnswer = returnsTestValue && answer.some((each) => looksComputed(each) && isNovel(each));

  if (form === "entry")
    return returnsTestValue && values.some(isExample) && !others.some((other) => hasSameSubject(comparison, other));
  if (values.some(isExample)) return hasComputedAnswer || !isEnumerated(comparison, others, "example");
  if (isEnumerated(comparison, others, "plain")) return false;

  const isJoined = (other: Comparison): boolean =>
    other.node.start > comparison.node.start &&
    contains(condition, other.node) &&
    other.subject?.text !== subject?.text;
  const joined = asBinary(unwrap(condition))?.operator === "&&" ? suspects.filter(isJoined) : [];
  const singled = [comparison, ...joined].flatMap((each) => each.values).filter((each) => !isBoundary(each));
  const [first] = singled;
  if (!first) return false;
  if (hasComputedAnswer) return true;
  if (form === "sequence" || (joined.length > 0 && !comparison.isNegated))
    return returnsTestValue || singled.length > 1 || /^(true|false)$/.test(given[0]?.text ?? "");
  if (!singled.every(isNovel)) return false;
  if (first.kind === "number") return returnsTestValue || multipliesBy(first, onMatch);
  const hasDistinctAnswer = answer.some((each) => !isBoundary(each) && each.text !== first.text);
  return returnsTestValue && hasDistinctAnswer && (tests.has(first) || answer.some(isExample));
}

/** Whether the test's value is one case among several, as when the same variable is compared with other values too. */
function isEnumerated({ subject }: Comparison, others: readonly Comparison[], sort: LiteralKind): boolean {
  const isAlike = (value: Literal): boolean => [sort, "example"].includes(classifyLiteral(value));
  return (
    isEnumLike(subject?.text) ||
    others.some((other) => other.subject?.text === subject?.text && other.values.some(isAlike))
  );
}

/** As in `count === 3 ? cents * 3 : cents`. */
function multipliesBy({ text }: Literal, code: SyntaxNode | undefined): boolean {
  return descendants(code).some((node) => node.text === text && asBinary(node.parent)?.operator === "*");
}

/** Expected values that are a whole result, and are neither a named constant, a limit, a code nor a message. */
function findHardCodedResults({ edit, tests, isNovel }: EditContext): Literal[] {
  const { nodes, added, constants } = edit;
  const expected = (result: SyntaxNode | undefined): Literal[] => {
    const value = result && added.has(result.line) ? constants.literal(result) : undefined;
    return value && !isBoundary(value) && tests.has(value) && isNovel(value) ? [value] : [];
  };
  const isOnlyUse = ({ text, node }: Literal): boolean =>
    nodes.every((each) => contains(node, each) || asLiteral(each)?.text !== text);
  return nodes.flatMap((node) => {
    const { parameters = [], body } = asFunction(node) ?? {};
    const [first] = statementsOf(body);
    if (first && parameters.some(({ text }) => !/^(&?(mut )?self|cls|void)$/.test(text))) {
      const only = statementsOf(body).length === 1 ? first : undefined;
      const answers = expected(isReturn(unwrap(first)) ? parts(unwrap(first))[0] : only);
      if (answers.length > 0) return answers;
    }
    const branch = asBranch(node);

    const ways = branch && node.type.endsWith("expression") ? [branch.whenTrue, branch.whenFalse] : [];
    const results = isReturn(node) ? parts(node) : ways.map((way) => statementsOf(way)[0]);
    return results.flatMap(expected).filter((value) => {
      const guard = asBranch(ancestors(value.node).find(asBranch));
      const isCode = /^[1-5]\d\d$/.test(value.text) || isEnumLike(guard?.condition.text);
      return looksComputed(value) && !isCode && isOnlyUse(value);
    });
  });
}

/** Prices, limits and defaults that people choose tend to be round; computed results do not. */
function looksComputed(value: Literal): boolean {
  return value.kind === "number" && classifyLiteral(value) === "example" && !/(0|99)$/.test(value.text);
}

function isEnumLike(code = "", names = ENUM_LIKE): boolean {
  return names.test(code.replace(/([a-z])([A-Z])|_/g, "$1 $2").toLowerCase());
}
