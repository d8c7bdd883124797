// One import of new code keeps a whole file of tests from loading on the old source. This cuts out what needs it.
import { posix } from "node:path";
import {
  ancestors,
  asCall,
  child,
  contains,
  descendants,
  isName,
  languageOf,
  parse,
  parts,
  type SyntaxNode,
} from "../../syntax/index.ts";
import { type Declaration, listDeclarations, listDefinitions } from "./declarations.ts";

const IMPORT = /^(import(_from)?_statement|import_declaration|use_declaration)$/;
const IMPORT_LIST = /^(named_imports|use_list|object_pattern|import_from_statement)$/;
/** How Node, TypeScript, Python and Rust name a symbol that is not there. */
const MISSING_NAME =
  /(?:export named|Named export|exported member(?: named)?|Property|import name|has no attribute|cannot find \w+|(?:method|item) named|\bno) ['"`]?(\w+)/g;

export interface NewCode {
  names: ReadonlySet<string>;
  /** The paths of the source files that the patch adds. */
  modules: readonly string[];
}

export function listMissingNames(message: string): string[] {
  return [...message.matchAll(MISSING_NAME)].map(([, name = ""]) => name);
}

export async function listNames(path: string, source: string): Promise<Set<string>> {
  return new Set(descendants(await parse(path, source)).flatMap((node) => (isName(node) ? node.text : [])));
}

/** The test file without the imports of new code, and without the tests and helpers that use it. */
export async function pruneTests(path: string, source: string, { names, modules }: NewCode): Promise<string> {
  // Go's runner does this itself, since its compiler names every line at fault.
  const root = languageOf(path) === "go" ? undefined : await parse(path, source);
  if (!root) return source;
  const declarations = listDeclarations(root, languageOf(path));
  const uses = descendants(root).filter(isName);
  const missing = new Set(names);
  const cut = new Set<SyntaxNode>();
  const remove = (node: SyntaxNode, bindings: readonly string[]): void => {
    cut.add(node);
    for (const name of bindings) missing.add(name);
  };
  for (const statement of parts(root).filter(isImport)) {
    if (modules.some((module) => isImportOf(module, statement))) remove(statement, listBindings(statement));
  }
  for (const name of missing) {
    for (const use of uses.filter(({ text }) => text === name)) {
      if ([...cut].some((node) => contains(node, use))) continue;
      const [node, bindings] = findRemovable(use, declarations);
      remove(node, bindings);
    }
  }
  return [...cut].reduce(blankOut, source);
}

function isImport(statement: SyntaxNode): boolean {
  return (
    IMPORT.test(statement.type) || parts(statement).some((part) => asCall(child(part, "value"))?.name === "require")
  );
}

function isImportOf(module: string, { text }: SyntaxNode): boolean {
  const { dir, name } = posix.parse(module);
  const stem = /^(index|__init__|mod)$/.test(name) ? posix.basename(dir) : name;
  const written =
    text
      .match(/["'](.*)["']|^(?:from|import) ([\w.]+)/)
      ?.slice(1)
      .join("") ?? "";
  return (
    written
      .replace(/\.[cm]?[jt]sx?$/, "")
      .split(/[./]/)
      .at(-1) === stem
  );
}

function listBindings(statement: SyntaxNode): string[] {
  const isSource = ({ field }: SyntaxNode): boolean => field === "module_name" || field === "value";
  const names = descendants(statement, isSource).flatMap((node) => (isName(node) ? node.text : []));
  // `import shop.units` also names a package that the old source has.
  return /^import [\w.]+$/.test(statement.text) ? names.slice(-1) : names;
}

/** The least that can go with a name, and the names that go with that: one import, one test, or one definition. */
function findRemovable(use: SyntaxNode, declarations: readonly Declaration[]): [SyntaxNode, string[]] {
  const around = [use, ...ancestors(use)];
  const outermost = around.at(-2) ?? use;
  if (isImport(outermost)) {
    const item = around.find(({ parent }) => IMPORT_LIST.test(parent?.type ?? ""));
    const removed =
      item &&
      item.field !== "module_name" &&
      parts(item.parent).filter(({ field }) => field !== "module_name").length > 1
        ? item
        : outermost;
    return [removed, listBindings(removed)];
  }
  const node = declarations.findLast((each) => contains(each.node, use))?.node ?? outermost;
  return [node, listDefinitions(node).map(({ name }) => name)];
}

/** Keeps every offset and line number. A comma or semicolon after the node goes with it, and so do Rust's attributes. */
function blankOut(source: string, node: SyntaxNode): string {
  const siblings = node.parent?.children ?? [];
  const at = siblings.indexOf(node);
  const first =
    siblings[siblings.findLastIndex((each, index) => index < at && each.type !== "attribute_item") + 1] ?? node;
  const [previous, next] = [siblings[at - 1], siblings[at + 1]];
  const start = previous?.type === "," && next?.type !== "," ? previous.start : first.start;
  const end = next?.type === "," || next?.type === ";" ? next.end : node.end;
  return source.slice(0, start) + source.slice(start, end).replace(/[^\n]/g, " ") + source.slice(end);
}
