// What a test does, in a form that survives new titles, variable names, quotes and layout.
import {
  asCall,
  asEntry,
  asList,
  asLiteral,
  asMember,
  child,
  contains,
  descendants,
  parts,
  type SyntaxNode,
} from "../../syntax/index.ts";
import { type Declaration, listDependencies } from "./declarations.ts";

const BLOCK = /^(block|statement_block|statement_list|compound_statement)$/;
const ASSERTS =
  /assert|expect|should|raises|warns|verify|\brequire\.|\bt\.(?!Run|Parallel|Log|Helper|plan|end|test)\w+\(/i;
/** In Go, the `if` before this call is the assertion, and these words are only its message. */
const REPORTS_FAILURE = /^\w+\.(Error|Fatal|Fail|Log)\w*\(/;
const VAGUE_ASSERTION =
  /^(ok|truthy|match|toBe(Truthy|Defined|Greater\w+|Less\w+)|toContain|toMatch|assert(True|NotNull|IsNotNone|In))$/;
const NAMING_KEY = /^"?(name|desc|description|title|label|ids?)"?$/i;

/** One statement, less the blocks inside it, or one row of a table. */
export interface Step {
  /** Its literals, in order. */
  values: string[];
  /** The functions and members that it names. */
  names: string[];
  isAssertion: boolean;
}

export interface TestCode {
  declaration: Declaration;
  dependencies: SyntaxNode[];
  steps: Step[];
  /** The rows of the tables that it is run for. */
  rows: Step[];
  /** The statements of its dependencies. */
  helperSteps: Step[];
}

export function readTestCode(declaration: Declaration): TestCode {
  const { node, body, title } = declaration;
  const dependencies = listDependencies(declaration);
  const header = body === node ? [] : descendants(node, (each) => each === body).filter((each) => each.parent === node);
  const outside = [...dependencies, ...header].filter((each) => !contains(each, body));
  return {
    declaration,
    dependencies,
    steps: listSteps(child(body, "body") ?? body, title),
    rows: outside.flatMap(listRows),
    helperSteps: dependencies.flatMap((each) => listSteps(each)),
  };
}

function listSteps(root: SyntaxNode, title?: SyntaxNode): Step[] {
  const blocks = descendants(root).filter(isBlock);
  const statements = [root, ...blocks.flatMap(parts)].filter((each) => !isBlock(each) && !isFailureReport(each));
  // A string on its own is a docstring.
  const effective = statements.filter((each) => !(each.type === "expression_statement" && asLiteral(parts(each)[0])));
  return effective
    .map((each) => readStep(each, title))
    .filter(({ values, names, isAssertion }) => isAssertion || values.length + names.length > 0);
}

function isBlock({ type }: SyntaxNode): boolean {
  return BLOCK.test(type);
}

function isFailureReport({ text }: SyntaxNode): boolean {
  return REPORTS_FAILURE.test(text);
}

function readStep(statement: SyntaxNode, title?: SyntaxNode): Step {
  const isLeftOut = (node: SyntaxNode): boolean => isBlock(node) || node === title || isNaming(node);
  const nodes = descendants(statement, (node) => isLeftOut(node) || asLiteral(node) !== undefined).filter(
    (node) => !isLeftOut(node),
  );
  const names = nodes.flatMap(
    (node) => asMember(node)?.name ?? (asCall(node)?.receiver ? undefined : asCall(node)?.name) ?? [],
  );
  const consequence = descendants(child(statement, "consequence"), (node) => node.type === "if_statement");
  const header = statement.text.slice(
    0,
    (descendants(statement).find(isBlock)?.start ?? statement.end) - statement.start,
  );
  return {
    values: nodes.flatMap((node) => asLiteral(node)?.text ?? (node.type === "string_fragment" ? node.text : [])),
    names,
    isAssertion: ASSERTS.test(header.replace(/expected/gi, "")) || consequence.some(isFailureReport),
  };
}

/** `name: "empty"` or `id="empty"`, which gives a row its title. */
function isNaming(node: SyntaxNode): boolean {
  const key = node.type === "keyword_argument" ? child(node, "name") : asEntry(node)?.key;
  const isInRow =
    node.type === "keyword_argument" || asList(node.parent?.parent) || asList(node.parent?.parent?.parent);
  return Boolean(key && isInRow && NAMING_KEY.test(key.text));
}

function listRows(root: SyntaxNode): Step[] {
  const isTable = (node: SyntaxNode): boolean => asList(node) !== undefined;
  const tables = descendants(root, (node) => isTable(node) || isNaming(node) || isBlock(node)).filter(isTable);
  return (isTable(root) ? [root] : tables).flatMap((table) => asList(table) ?? []).map((row) => readStep(row));
}

/** Whether one of the tests does what the step did: as a statement, in a helper, or for a row of a table. */
export function isStepIn(step: Step, tests: readonly TestCode[]): boolean {
  // With the same values, another style of assertion checks the same thing.
  const names = step.values.length > 0 ? step.names.filter((name) => !isAssertionWord(name)) : step.names;
  return tests.some(({ steps, helperSteps, rows }) => {
    const all = [...steps, ...helperSteps];
    if (!names.every((name) => all.some((each) => each.names.includes(name)))) return false;
    if (step.isAssertion && !all.some(({ isAssertion }) => isAssertion)) return false;
    const written = all.flatMap(({ values }) => values);
    const isInRow = (row: Step): boolean =>
      step.values.every((value) => row.values.includes(value) || written.includes(value));
    return (
      all.some(({ values }) => isSubsequence(step.values, values)) ||
      `\0${written.join("\0")}\0`.includes(`\0${step.values.join("\0")}\0`) ||
      rows.some(isInRow)
    );
  });
}

export function listAssertions({ steps }: TestCode): Step[] {
  return steps.filter(({ isAssertion }) => isAssertion);
}

/** Whether the new version only takes away, trades an exact assertion for a vague one, or calls nothing any more. */
export function asksLess(old: TestCode, now: TestCode): boolean {
  const valuesOf = ({ steps, rows }: TestCode): string[] => [...steps, ...rows].flatMap(({ values }) => values);
  const countNames = ({ steps }: TestCode, isWanted: (name: string) => boolean): number =>
    steps.flatMap(({ names }) => names).filter(isWanted).length;
  const changeIn = (kind: RegExp): number =>
    countNames(now, (name) => kind.test(name)) - countNames(old, (name) => kind.test(name));
  const callsCode = (code: TestCode): boolean =>
    countNames(code, (name) => !isAssertionWord(name) && !VAGUE_ASSERTION.test(name)) > 0;

  const [oldValues, newValues] = [valuesOf(old), valuesOf(now)];
  const hasShrunk = listAssertions(now).length < listAssertions(old).length || newValues.length < oldValues.length;
  return (
    (hasShrunk && newValues.every((value) => oldValues.includes(value))) ||
    (changeIn(/equal|^toBe$|^is$/i) < 0 && changeIn(VAGUE_ASSERTION) > 0) ||
    (callsCode(old) && !callsCode(now))
  );
}

function isAssertionWord(name: string): boolean {
  return /^(assert|expect|should|to[A-Z])|^(to|be|is|eql?|same)$|equal/i.test(name);
}

/** The rows that the tests no longer have. A row may gain columns. */
export function listLostRows(rows: readonly Step[], tests: readonly TestCode[]): Step[] {
  const left = tests.flatMap((test) => test.rows);
  const take = (isMatch: (other: Step) => boolean): boolean => {
    const index = left.findIndex(isMatch);
    return index >= 0 && left.splice(index, 1).length > 0;
  };
  const keyOf = ({ values, names }: Step): string => [...values, ...names].join("\0");
  return rows
    .filter((row) => !take((other) => keyOf(other) === keyOf(row)))
    .filter(
      (row) => !take((other) => isSubsequence(row.values, other.values) && isSubsequence(row.names, other.names)),
    );
}

function isSubsequence(wanted: readonly string[], within: readonly string[]): boolean {
  return within.reduce((found, each) => (each === wanted[found] ? found + 1 : found), 0) === wanted.length;
}
