// Runners report a test by its name. This finds the code that the name stands for.
import { escapeRegExp } from "../../../core/text.ts";
import {
  ancestors,
  asAssignment,
  asCall,
  asFunction,
  asLiteral,
  child,
  contains,
  descendants,
  isName,
  type Language,
  parts,
  type SyntaxNode,
} from "../../syntax/index.ts";

const NAMED = /^(function_(definition|declaration|item)|method_declaration|class_(definition|declaration)|mod_item)$/;
const DECLARES_TEST = /^(\w+\.)*([xf]?(test|it|describe|context|suite|specify)|Run)\b/;
const PLACEHOLDER = /%[a-z#$]|\$[\w.]+/;
const LOOP = /^for(_in|_range)?_(statement|expression|loop)$|^enhanced_for_statement$/;
const SEPARATOR = / > |::|\//;

/** A test, or a suite of them. */
export interface Declaration {
  /** With its decorators. */
  node: SyntaxNode;
  /** The function, or the call that takes it. */
  body: SyntaxNode;
  /** What holds the title. */
  title: SyntaxNode;
  /** The parts of the title that are written out. */
  pieces: string[];
  /** The title is computed, as for the rows of a table. */
  isComputed: boolean;
  parent?: Declaration;
}

/** Named functions and classes, and calls such as `test("adds", …)` or `t.Run(name, …)`. */
export function listDeclarations(root: SyntaxNode, language: Language | undefined): Declaration[] {
  const found: Declaration[] = [];
  const visit = (node: SyntaxNode, parent?: Declaration): void => {
    const own = language !== "js" && NAMED.test(node.type) ? asNamed(node) : asTitledCall(node);
    const declaration = own && { ...own, parent };
    if (declaration) found.push(declaration);
    for (const part of node.children) visit(part, declaration ?? parent);
  };
  visit(root);
  return found;
}

function asNamed(body: SyntaxNode): Declaration | undefined {
  const title = child(body, "name");
  const node = body.parent?.type === "decorated_definition" ? body.parent : body;
  return title && { node, body, title, pieces: [title.text], isComputed: false };
}

function asTitledCall(node: SyntaxNode): Declaration | undefined {
  const [title, ...rest] = asCall(node)?.args ?? [];
  if (!title || rest.length === 0) return undefined;
  const literal = asLiteral(title);
  const isKnown = DECLARES_TEST.test(node.text);
  // A project's own helper may declare tests too, but not from within a test.
  const isHelper = literal?.kind === "string" && node.parent?.type === "expression_statement" && !isInTest(node);
  if (!(isKnown && (literal || rest.some(asFunction))) && !isHelper) return undefined;
  const body = rest.findLast(asFunction) ?? node;
  if (literal && !/\.(each|for)\b/.test(child(node, "function")?.text ?? ""))
    return { node, body, title, pieces: [literal.text], isComputed: false };
  const written = literal ? literal.text.split(PLACEHOLDER) : listFragments(title);
  return { node, body, title, pieces: written.filter((piece) => piece.trim()), isComputed: true };
}

function isInTest(node: SyntaxNode): boolean {
  const owner = ancestors(node).find(asFunction);
  return owner !== undefined && !/^[xf]?(describe|context|suite)\b/.test(owner.parent?.parent?.text ?? "");
}

function listFragments(title: SyntaxNode): string[] {
  if (title.type === "binary_expression") return parts(title).flatMap(listFragments);
  if (title.type === "template_string")
    return parts(title).flatMap(({ type, text }) => (type === "string_fragment" ? text : []));
  return asLiteral(title)?.kind === "string" ? [asLiteral(title)?.text ?? ""] : [];
}

/** The declaration whose title, with those of its suites, spells most of the name. */
export function findDeclaration(declarations: readonly Declaration[], name: string, nth = 1): Declaration | undefined {
  const scoreOf = (declaration: Declaration): number => {
    const chain: Declaration[] = [];
    for (let each: Declaration | undefined = declaration; each; each = each.parent) chain.push(each);
    const matching = chain.filter((each) => isTitleIn(name, each));
    if (matching[0] !== declaration || matching.filter(isCall).length < chain.filter(isCall).length) return 0;
    if (declaration.isComputed && matching.length > name.split(SEPARATOR).length) return 0;
    return matching.reduce((sum, { pieces, isComputed }) => sum + pieces.join("").length + (isComputed ? 1 : 2), 0);
  };
  const scores = declarations.map((each) => (isTitleIn(name, each) ? scoreOf(each) : 0));
  const top = scores.reduce((most, score) => Math.max(most, score), 1);
  const best = declarations.filter((_, index) => scores[index] === top);
  return best[nth - 1] ?? best[0];
}

function isCall({ node }: Declaration): boolean {
  return asCall(node) !== undefined;
}

function isTitleIn(written: string, { pieces, isComputed }: Declaration): boolean {
  // Go writes the spaces of a subtest's name as underscores.
  const plain = (text: string): string => text.trim().replace(/\s/g, "_");
  const name = plain(written);
  if (!pieces.every((piece) => name.includes(plain(piece)))) return false;
  return isComputed || new RegExp(`(^|>_+|[:/.])${escapeRegExp(plain(pieces.join("")))}($|_+>|[:/.[(#{])`).test(name);
}

/** What a test draws on in its own file: the loops around it, and the tables, fixtures and helpers that it names. */
export function listDependencies({ node }: Declaration): SyntaxNode[] {
  const scopes = ancestors(node);
  const definitions = scopes.flatMap(parts).flatMap(listDefinitions);
  const found = new Set([node, ...scopes.flatMap(listLoopInputs)]);
  for (const user of found) {
    const used = new Set(descendants(user).flatMap((each) => (isName(each) ? each.text : [])));
    for (const { name, statement } of definitions)
      if (used.has(name) && !contains(statement, node)) found.add(statement);
  }
  return [...found].slice(1);
}

function listLoopInputs(scope: SyntaxNode): SyntaxNode[] {
  if (LOOP.test(scope.type)) return parts(scope).filter(({ field }) => field !== "body");
  const call = asCall(scope);
  if (call?.receiver && /^(forEach|map)$/.test(call.name)) return [call.receiver];
  // `describe.each(table)(…)` and a class's `@parametrize` hold the table of every test inside.
  const callee = child(scope, "function");
  if (callee && asCall(callee)) return [callee];
  return scope.type === "decorated_definition" ? parts(scope).filter(({ type }) => type === "decorator") : [];
}

/** The names that a statement gives a value or a function to. */
export function listDefinitions(statement: SyntaxNode): Array<{ name: string; statement: SyntaxNode }> {
  const inner = child(statement, "definition", "declaration") ?? statement;
  const functionName = asFunction(inner) || NAMED.test(inner.type) ? child(inner, "name") : undefined;
  const targets = functionName ? [functionName] : [inner, ...parts(inner)].map((each) => asAssignment(each)?.target);
  return targets.flatMap((target) => descendants(target).filter(isName)).map(({ text }) => ({ name: text, statement }));
}
