import {
  ancestors,
  asAssignment,
  asCall,
  asFunction,
  asLiteral,
  child,
  contains,
  descendants,
  type Language,
  type Literal,
  type SyntaxNode,
  statementsOf,
  unwrap,
} from "../../syntax/index.ts";
import { isAssertion } from "../assertions.ts";
import { asTest, attributesOf } from "../test-code.ts";
import { type ChangedFile, isOnAddedLine } from "./changed-files.ts";
import { type Replacement, replaceAll } from "./replace.ts";

/** The text in these calls is no input. */
const NO_INPUT_CALL = /^(require|import|(Error|Fatal|Log|Skip)f?|Run|plan|timeout|setTimeout|sleep|Sleep|patch)$/;
const COPY_NUMBER = /_hearsay(\d+)_/;

/** The declaration of one test, which may run once for each row of a table. */
export interface TestDefinition {
  start: number;
  end: number;
  node: SyntaxNode;
  body: SyntaxNode;
  /** The identifier or the string that names it. */
  title: SyntaxNode;
}

/** A test with all but one of its assertions switched off, so that any failure is that assertion's. */
export interface Slice {
  test: TestDefinition;
  replacements: Replacement[];
  /** The strings and numbers that it still uses, those nearest to the assertion first. */
  literals: Literal[];
}

/** A slice with some of its literals changed. */
export interface Copy {
  slice: Slice;
  replacements: readonly Replacement[];
}

/** The outermost tests that can be copied under another name. */
export function findTests({ tree, language }: ChangedFile): TestDefinition[] {
  const read = language === "js" ? asTestCall : asTestFunction;
  return descendants(tree, (node) => read(node) !== undefined).flatMap((node) => read(node) ?? []);
}

function asTestCall(node: SyntaxNode): TestDefinition | undefined {
  const call = node.type === "expression_statement" ? unwrap(node) : undefined;
  const [title, ...rest] = (call && asTest(call) && asCall(call)?.args) || [];
  const body = rest.map(asFunction).find(Boolean)?.body;
  if (!body || !title?.type.endsWith("string")) return undefined;
  return { start: node.start, end: node.end, node, body, title };
}

function asTestFunction(declared: SyntaxNode): TestDefinition | undefined {
  const [body, title] = [asFunction(declared)?.body, child(declared, "name")];
  const node = body && title && asTest(declared)?.node;
  return node && { start: (attributesOf(node)[0] ?? node).start, end: node.end, node, body, title };
}

/** The tests that a runner reported under these names. Titles repeat, so those that the patch changes are preferred. */
export function findNamedTests(file: ChangedFile, reported: ReadonlyArray<{ name: string }>): TestDefinition[] {
  const named = findTests(file).filter((test) => reported.some(({ name }) => hasName(test, name)));
  const changed = named.filter(({ node }) => isOnAddedLine(node, file));
  return changed.length > 0 ? changed : named;
}

/** Whether `name`, from a runner's report, can be that of this test. A title may have gaps that each row fills in. */
function hasName({ title }: TestDefinition, name: string): boolean {
  if (!title.type.endsWith("string")) return name.split(/\W+/).includes(title.text);
  const text = asLiteral(title)?.text ?? title.text.slice(1, -1);
  return text.split(/\$\{.*?\}|\$[\w.]+|%./).every((piece) => name.includes(piece.trim()));
}

/** One slice for each assertion. In an old test, only the assertions and inputs that the patch adds count. */
export function sliceTest(test: TestDefinition, file: ChangedFile): Slice[] {
  const preferAdded = (nodes: SyntaxNode[]): SyntaxNode[] => {
    const added = nodes.filter((node) => isOnAddedLine(node, file));
    return added.length > 0 ? added : nodes;
  };
  const statements = statementsOf(test.body);
  const plans = statements.filter(({ text }) => /^(t\.plan|expect\.assertions)\(/.test(text));
  const checks = statements.filter(
    (statement) => descendants(statement).some(isAssertion) && !declares(statement) && !plans.includes(statement),
  );
  const inputs = preferAdded(descendants(test.node).filter((node) => isInput(node, test)));
  return preferAdded(checks.length > 0 ? checks : [test.body]).map((kept) => {
    const others = checks.filter((statement) => statement !== kept);
    const dropped = others.length > 0 ? [...others, ...plans] : [];
    const distance = (node: SyntaxNode): number => (node.start > kept.end ? Number.MAX_VALUE : kept.start - node.start);
    const literals = inputs
      .filter((node) => !dropped.some((statement) => contains(statement, node)))
      .sort((a, b) => Math.max(0, distance(a)) - Math.max(0, distance(b)))
      .flatMap((node) => asLiteral(node) ?? []);
    const replacements = dropped.map(({ start, end, text }) => ({
      start,
      end,
      text: plans.some((plan) => plan.start === start)
        ? text.replace(/\(.*\)/s, "(1)")
        : switchOff(text, file.language),
    }));
    return { test, replacements: [...replacements, ...catchPanics(test, file.language)], literals };
  });
}

function declares(statement: SyntaxNode): boolean {
  return /declaration$|definition$/.test(statement.type) || asAssignment(unwrap(statement)) !== undefined;
}

function isInput(node: SyntaxNode, { title }: TestDefinition): boolean {
  const kind = asLiteral(node)?.kind;
  if (node === title || (kind !== "string" && kind !== "number") || /char|rune/.test(node.type)) return false;
  const isDocstringOrTag = node.parent?.type === "expression_statement" || node.field === "tag";
  const call = ancestors(node).map(asCall).find(Boolean);
  // A decorator runs as the file loads, so an error there would end every copy. Only a table's plain values are safe.
  if (ancestors(node).some(({ type }) => type === "decorator"))
    return call?.name === "param" || (call?.name === "parametrize" && !contains(call.args[0], node));
  return !isDocstringOrTag && !(NO_INPUT_CALL.test(call?.name ?? "") && call?.args.includes(node));
}

/** The statement stays where it can, since Go rejects a variable that nothing uses. */
function switchOff(statement: string, language: Language): string {
  return language === "python" ? "pass" : `if (false) { ${statement} }`;
}

/** A panic in one of Go's tests would end all the copies after it. */
function catchPanics({ node, body }: TestDefinition, language: Language): Replacement[] {
  const tester = language === "go" && child(asFunction(node)?.parameters[0], "name")?.text;
  if (!tester) return [];
  const text = `{ defer func() { if r := recover(); r != nil { ${tester}.Errorf("panic: %v", r) } }();`;
  return [{ start: body.start, end: body.start + 1, text }];
}

/** The file with numbered copies in place of their tests, so that one run tries them all. */
export function writeCopies({ text, language }: ChangedFile, copies: readonly Copy[]): string {
  const byTest = new Map<TestDefinition, string[]>();
  for (const [number, { slice, replacements }] of copies.entries()) {
    const { test } = slice;
    const at = language === "js" ? test.title.start + 1 : test.title.end;
    const mark = { start: at, end: at, text: `_hearsay${number}_` };
    const copy = replaceAll(text, [mark, ...slice.replacements, ...replacements], test);
    byTest.set(test, [...(byTest.get(test) ?? []), copy]);
  }
  const joined = [...byTest].map(([{ start, end }, texts]) => {
    const indent = text.slice(text.lastIndexOf("\n", start) + 1, start).match(/^[ \t]*/)?.[0];
    return { start, end, text: texts.join(`\n${indent}`) };
  });
  return replaceAll(text, joined);
}

/** The number of the copy that a reported test comes from. */
export function copyNumberOf(name: string): number | undefined {
  const digits = name.match(COPY_NUMBER)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
