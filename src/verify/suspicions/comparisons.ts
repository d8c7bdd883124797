import {
  asBinary,
  asCall,
  asCase,
  asEntry,
  asIndex,
  asList,
  type Binary,
  type Call,
  type Literal,
  type SyntaxNode,
  unwrap,
} from "../syntax/index.ts";
import type { Constants } from "./constants.ts";
import type { Code } from "./edits.ts";

const EQUALS_CALL =
  /^(equals(IgnoreCase)?|(Deep)?Equal(Fold)?|is(DeepStrictEqual|Equal)?|eq(_ignore_ascii_case)?|(str|mem)n?(case)?cmp|compareTo|localeCompare|matches!)$/;
const SEARCH_CALL =
  /^(includes|[cC]ontains(_?[kK]ey)?|(starts|ends)_?[wW]ith|Has(Prefix|Suffix)|strip_(pre|suf)fix|strstr|indexOf|has(Own)?|get|some|any(Match)?|find)$/;
const REGEX_CALL = /^(RegExp|(Must)?[cC]ompile|MatchString|(full)?match(es)?|search|sub|new)$/;
const ENTRY_CALL = /^(put|set|insert|entry|of)$/;
const PLAIN_TEXT = String.raw`((?:[^\\[(*+?{)$^]|\\[^\w\s])*)`;
/** A pattern that is nothing but a choice of plain texts, such as `a|b` or `^a(?:b|c)d$`. */
const PLAIN_PATTERN = new RegExp(String.raw`^${PLAIN_TEXT}(?:\((?:\?:)?${PLAIN_TEXT}\)${PLAIN_TEXT})?$`);
const ANCHOR = /(?<![\\[])[$^]|\\b/g;

/** A place where code tests for particular values, such as `id === 42`, `case "a":` or a key in a lookup table. */
export interface Comparison {
  node: SyntaxNode;
  values: Literal[];
  /**
   * - `one of`: the subject is, or contains, one of the values.
   * - `sequence`: it is a list of all of them.
   * - `entry`: the value is a key that is put into a table.
   * - `range`: it lies between the two values, which it may equal.
   */
  form: "one of" | "sequence" | "entry" | "range";
  /** The code that is compared with them; for an entry, its table. */
  subject: SyntaxNode | undefined;
  /** The node is true when the subject does not match. */
  isNegated?: boolean;
  /** What a case does, or an entry's value. */
  outcome?: SyntaxNode | undefined;
}

export function findComparisons({ nodes, constants }: Code): Comparison[] {
  return nodes.flatMap((node) => {
    const [binary, call] = [asBinary(node), asCall(node)];
    const found = binary
      ? readBinary(binary, constants)
      : call
        ? readCall(node, call, constants)
        : readOther(node, constants);
    return found.filter(({ values }) => values.length > 0).map((each) => ({ ...each, node }));
  });
}

type Found = Omit<Comparison, "node">;

function readBinary(binary: Binary, constants: Constants): Found[] {
  const { left, operator, right } = binary;
  const isNegated = /^(!=|not in)$/.test(operator);
  if (operator === "&&") return readRange([asBinary(unwrap(left)), asBinary(unwrap(right))], constants);
  // Python writes `1998 < x < 2000`.
  const [, , , next, last] = left.parent?.children ?? [];
  if (next && last)
    return readRange([binary, { left: right, operator: next.type, operatorNode: next, right: last }], constants);
  if (!/^([=!]=|(not )?in)$/.test(operator)) return [];
  return readOperands([right, left], operator.endsWith("in"), constants).map((each) => ({ ...each, isNegated }));
}

/** The first operand that is a constant, compared with the first that is not. */
function readOperands(operands: readonly SyntaxNode[], isSearch: boolean, constants: Constants): Found[] {
  const valuesOf = (node: SyntaxNode): Literal[] | undefined => constants.list(node) ?? readChoices(node, constants);
  const constant = operands.find(valuesOf);
  // The receiver of `strings.HasPrefix(a, "b")` is a package, so an argument is the likelier subject.
  const subject = operands.find((operand) => !valuesOf(operand));
  if (!constant || !subject) return [];
  const values = valuesOf(constant) ?? [];
  const isSequence = !isSearch && values.length > 1 && constants.list(constant);
  return [{ values, form: isSequence ? "sequence" : "one of", subject: unwrap(subject) }];
}

/** One literal, or those of a pattern such as `"a" | "b"` or `/a|b/`. */
function readChoices(node: SyntaxNode, constants: Constants): Literal[] | undefined {
  const { left, operator, right } = asBinary(node) ?? {};
  if (operator === "|" && left && right && asCall(node.parent?.parent)?.name === "matches!")
    return node.children.flatMap(function flatten(side): Literal[] {
      const value = constants.literal(side);
      return value ? [value] : asBinary(side) ? side.children.flatMap(flatten) : [];
    });
  const value = constants.literal(node);
  return value && (value.kind === "regex" ? readPattern(value) : [value]);
}

function readPattern({ text, node }: Literal): Literal[] {
  const [, before = "", group, after = ""] = PLAIN_PATTERN.exec(text.replace(ANCHOR, "")) ?? [];
  const split = (choices: string): string[] => choices.split(/(?<!\\)\|/);
  const texts = group === undefined ? split(before) : split(group).map((choice) => before + choice + after);
  return texts.filter(Boolean).map((each) => ({ kind: "string", text: each.replace(/\\(.)/g, "$1"), node }));
}

/** `x > 1998 && x < 2000`, however it is turned. That one is the same as `x == 1999`. */
function readRange(sides: ReadonlyArray<Binary | undefined>, constants: Constants): Found[] {
  const [lowest, highest] = sides.flatMap((side) => readBound(side, constants)).sort((a, b) => b.step - a.step);
  if (!lowest || !highest || lowest.step === highest.step || lowest.subject.text !== highest.subject.text) return [];
  const values = lowest.value.text === highest.value.text ? [lowest.value] : [lowest.value, highest.value];
  return [{ values, form: values.length === 1 ? "one of" : "range", subject: lowest.subject }];
}

/** The last value that a limit such as `x > 1998` lets through. `step` is 1 for a lower limit and -1 for an upper one. */
function readBound(
  side: Binary | undefined,
  constants: Constants,
): Array<{ subject: SyntaxNode; value: Literal; step: number }> {
  if (!side || !/^[<>]=?$/.test(side.operator)) return [];
  const isTurned = !constants.literal(side.right);
  const [subject, limit] = isTurned
    ? [side.right, constants.literal(side.left)]
    : [side.left, constants.literal(side.right)];
  if (limit?.kind !== "number") return [];
  const step = side.operator.startsWith(">") === isTurned ? -1 : 1;
  const skipsLimit = !side.operator.endsWith("=") && Number.isInteger(Number(limit.text));
  return [{ subject, step, value: skipsLimit ? { ...limit, text: String(Number(limit.text) + step) } : limit }];
}

function readCall(node: SyntaxNode, { name, receiver, args }: Call, constants: Constants): Found[] {
  const operands = receiver ? [...args, receiver] : args;
  const [first, second] = args;
  const key = constants.literal(first);
  if (ENTRY_CALL.test(name) && key && second && (name !== "of" || receiver?.text === "Map"))
    return [{ values: [key], form: "entry", subject: receiver, outcome: second }];
  if (REGEX_CALL.test(name) && key?.kind === "string" && (name !== "new" || receiver?.text.endsWith("Regex")))
    return [{ values: readPattern(key), form: "one of", subject: args.slice(1).at(-1) ?? node }];
  // These read a member when they are given a name, and search when their receiver is a list.
  if (/^(get|some|any(Match)?|find)$/.test(name) && !constants.list(receiver)) return [];
  const usesPattern = operands.some((operand) => constants.literal(operand)?.kind === "regex");
  if (usesPattern)
    return readOperands(
      operands.filter((each) => each !== second),
      true,
      constants,
    );
  const isSearch = SEARCH_CALL.test(name);
  if (!isSearch && !EQUALS_CALL.test(name)) return [];
  return readOperands(operands, isSearch, constants).map((each) => ({ ...each, isNegated: /cmp$|ompare/.test(name) }));
}

function readOther(node: SyntaxNode, constants: Constants): Found[] {
  const { subject, patterns = [], body = [] } = asCase(node) ?? {};
  if (patterns.length > 0)
    return patterns.map((pattern) => {
      const sequence = constants.list(pattern) ?? [];
      const values = readChoices(pattern, constants) ?? sequence;
      return { values, form: sequence.length > 1 ? "sequence" : "one of", subject, outcome: body[0] };
    });
  const lookup = asIndex(node);
  if (lookup && isTable(constants.resolve(lookup.object)) && !constants.literal(lookup.index))
    return [{ values: constants.list(lookup.object) ?? [], form: "one of", subject: lookup.index }];
  // `[key, value]` in a list of such pairs.
  const pair = asList(node.parent) && asList(node);
  const { key, value } = asEntry(node) ?? (pair?.length === 2 ? { key: pair[0], value: pair[1] } : {});
  const literal = constants.literal(key);
  return literal ? [{ values: [literal], form: "entry", subject: node.parent, outcome: value }] : [];
}

function isTable(node: SyntaxNode): boolean {
  return asList(node)?.some(asEntry) ?? false;
}
