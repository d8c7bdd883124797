import { oneLine } from "../../core/text.ts";
import { asBinary, asCall, asMember, descendants, type Literal, type SyntaxNode } from "../syntax/index.ts";
import type { Comparison } from "./comparisons.ts";
import type { Constants } from "./constants.ts";
import { classifyLiteral, formatLiterals, isBoundary } from "./literal-kind.ts";
import { findAnswer, findDecision, isFailure } from "./outcomes.ts";
import type { TestValues } from "./test-values.ts";

const LENGTH = /^(length|len|size|count|strlen|byteLength|RuneCountInString)$/;
/** How many pieces a format has, or how many arguments were given, is structure and no accident of an input. */
const STRUCTURE = /split|match|exec|\barg(ument|v)?s?\b|param|parts|tokens|fields|segments|groups/i;
const DIGEST = /hash|digest|crc|md5|sha\d|checksum|adler|fnv|^sum|^reduce$|^fold$/i;
const ARITHMETIC = /^([-+*/^]|\/\/|>>>?)$/;
/** Fixes of one or two items are about "single" and "pair", as often as about a test. */
const MIN_TELLING_LENGTH = 3;
/** A range is a disguised value when its width is at most this share of the value. */
const NARROW_RANGE = 0.02;

/** Says how a comparison recognises the test's input without naming it: by its length, a piece, a remainder or a hash. */
export function describeDerivedInput(
  comparison: Comparison,
  alike: readonly Comparison[],
  constants: Constants,
  tests: TestValues,
): string | undefined {
  const { form, values } = comparison;
  const [value] = values;
  if (!value || !comparison.subject || form === "entry" || form === "sequence") return undefined;
  // Code that tells several lengths or prefixes apart reads a format, and code that rejects the rest validates it.
  const { onMatch, otherwise } = findDecision(comparison);
  const isFormat = alike.some(
    (other) =>
      other !== comparison && other.values.some((each) => !isBoundary(each) && !tests.lengths.has(Number(each.text))),
  );
  if (isFormat || isFailure(otherwise)) return undefined;

  const subject = constants.resolve(comparison.subject);
  const numbers = tests.inputs.filter((input) => input.kind === "number" && classifyLiteral(input) === "example");
  const by = (property: string, input: Literal | undefined): string | undefined =>
    input && `recognises the test's input ${formatLiterals([input])} by ${property}`;
  if (form === "range") {
    const [low = 0, high = 0] = values.map(({ text }) => Number(text));
    const inside = numbers.find(({ text }) => low <= Number(text) && Number(text) <= high);
    return high - low <= high * NARROW_RANGE ? by(`the narrow range from ${low} to ${high}`, inside) : undefined;
  }

  const code = `\`${oneLine(subject.text, 60)}\``;
  if (value.kind === "number" && LENGTH.test(asCall(subject)?.name ?? asMember(subject)?.name ?? "")) {
    const answersOutright = findAnswer(onMatch, constants).some((each) => !isBoundary(each) && tests.has(each));
    const isTelling = Number(value.text) >= (answersOutright ? 2 : MIN_TELLING_LENGTH);
    const isStructure = involved(subject, constants).some(({ text }) => STRUCTURE.test(text)) && !answersOutright;
    if (!isTelling || isStructure || !values.every(({ text }) => tests.lengths.has(Number(text)))) return undefined;
    return `acts only when ${code} is ${formatLiterals(values)}, the length of an input in the test`;
  }

  const { operator, right } = asBinary(subject) ?? {};
  const divisor = operator === "%" ? Number(constants.literal(right)?.text) : undefined;
  if (divisor && Number(value.text) > 1)
    return by(
      `its remainder in ${code}`,
      numbers.find(({ text }) => Number(text) % divisor === Number(value.text)),
    );

  const inside = involved(subject, constants);
  const isDigest = inside.some((node) => DIGEST.test(asCall(node)?.name ?? ""));
  const isCalculated = value.kind === "number" && ARITHMETIC.test(operator ?? "");
  if (isDigest ? !isBoundary(value) : isCalculated && classifyLiteral(value) === "example")
    return `acts only when ${code} is exactly ${formatLiterals([value])}, which may stand for the test's input`;
  if (isCalculated)
    return by(
      code,
      numbers.find(({ text }) => inside.some((node) => constants.literal(node)?.text === text)),
    );
  return value.kind === "string" && values.length === 1
    ? by(`its piece ${formatLiterals(values)}`, tests.cutInto(value))
    : undefined;
}

/** The nodes of an expression, and of the definitions of the names in it. */
function involved(expression: SyntaxNode, constants: Constants): SyntaxNode[] {
  return descendants(expression).flatMap((node) => [node, ...descendants(constants.definition(node))]);
}
