import { createRequire } from "node:module";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import type { SyntaxNode } from "./tree.ts";

/** `js` covers TypeScript, and `c` covers C++. */
export type Language = "js" | "python" | "go" | "rust" | "java" | "c";

const GRAMMARS: Array<{ extension: RegExp; language: Language; grammar: string }> = [
  { extension: /\.([cm]?js|jsx)$/, language: "js", grammar: "javascript" },
  { extension: /\.[cm]?ts$/, language: "js", grammar: "typescript" },
  { extension: /\.tsx$/, language: "js", grammar: "tsx" },
  { extension: /\.py$/, language: "python", grammar: "python" },
  { extension: /\.go$/, language: "go", grammar: "go" },
  { extension: /\.rs$/, language: "rust", grammar: "rust" },
  { extension: /\.java$/, language: "java", grammar: "java" },
  { extension: /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/, language: "c", grammar: "cpp" },
];

/** In characters. A longer file is not parsed. */
export const MAX_SOURCE_LENGTH = 1_000_000;
/** A node this deep keeps its text and has no children, so that code may recurse over any tree. */
const MAX_DEPTH = 400;
/** Recovering from errors can take quadratic time. Real code of the greatest length needs a few seconds at most. */
const TIMEOUT_MS = 20_000;
/** Rust's grammar leaves the arguments of a macro as bare tokens. Those of these macros are expressions. */
const EXPRESSION_MACRO = /\b((?:debug_)?assert(?:_eq|_ne)?|matches|concat|format|panic)!(?=\()|\bvec!(?=\[)/g;

export function languageOf(path: string): Language | undefined {
  return GRAMMARS.find(({ extension }) => extension.test(path))?.language;
}

/**
 * Parses a file in the language that its name implies. Code that the grammar rejects becomes `ERROR` nodes. There is
 * no tree for another language, or for a file that is too long. The tree is a copy, so there is nothing to free.
 *
 * In Rust, `assert_eq!(a, b)` and its like come out as calls and `vec![a]` as an array, unless `keepsMacros` is set.
 */
export async function parse(
  path: string,
  source: string,
  { keepsMacros = false, maxLength = MAX_SOURCE_LENGTH } = {},
): Promise<SyntaxNode | undefined> {
  const found = GRAMMARS.find(({ extension }) => extension.test(path));
  if (!found || source.length > maxLength) return undefined;
  const parser = await loadParser(found.grammar);
  const deadline = performance.now() + TIMEOUT_MS;
  const code = found.language === "rust" && !keepsMacros ? disguiseMacros(source) : source;
  const tree = parser.parse(code, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) {
    // The parser would otherwise resume this file when it is given the next.
    parser.reset();
    return undefined;
  }
  const cursor = tree.walk();
  try {
    return copyTree(cursor, source);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

/** Keeps every offset, so that the nodes can take their text from the real source. */
function disguiseMacros(source: string): string {
  return source.replace(EXPRESSION_MACRO, (macro, name?: string) => (name ? `${name}_` : " ".repeat(macro.length)));
}

function copyTree(cursor: TreeSitter.TreeCursor, source: string): SyntaxNode {
  // Each question to the cursor is a call into WebAssembly, so lines are counted here.
  const lineAt = new Uint32Array(source.length + 1).fill(1);
  for (let at = 0, line = 1; at < source.length; at++) lineAt[at + 1] = source[at] === "\n" ? ++line : line;
  const copy = (type: string, parent: SyntaxNode | undefined, depth: number): SyntaxNode => {
    const { startIndex: start, endIndex: end } = cursor;
    const node: SyntaxNode = {
      type,
      field: cursor.currentFieldName ?? undefined,
      isNamed: cursor.nodeIsNamed,
      text: source.slice(start, end),
      start,
      end,
      line: lineAt[start] ?? 1,
      endLine: lineAt[end] ?? 1,
      parent,
      children: [],
    };
    if (depth === MAX_DEPTH || !cursor.gotoFirstChild()) return node;
    do {
      const { nodeType } = cursor;
      if (!nodeType.endsWith("comment")) node.children.push(copy(nodeType, node, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  };
  return copy(cursor.nodeType, undefined, 0);
}

const parsers = new Map<string, Promise<TreeSitter.Parser>>();
let lastLoad: Promise<unknown> | undefined;

/** Loads the runtime and each grammar on first use, one after another, since they share one WebAssembly memory. */
function loadParser(grammar: string): Promise<TreeSitter.Parser> {
  const known = parsers.get(grammar);
  if (known) return known;
  const require = createRequire(import.meta.url);
  const { Language, Parser }: typeof TreeSitter = require("@vscode/tree-sitter-wasm");
  const file = require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  const loading = (lastLoad ?? Parser.init()).then(async () => new Parser().setLanguage(await Language.load(file)));
  parsers.set(grammar, loading);
  lastLoad = loading;
  return loading;
}
