import type { Hunk, Span } from "../../../core/parse/diff.ts";
import type { Git } from "../../../system/git/git.ts";
import { descendants, type Language, languageOf, parse, type SyntaxNode } from "../../syntax/index.ts";
import { type InspectedPatch, readHunks, readText } from "../edits.ts";
import { attributesOf } from "../test-code.ts";

/** A file of code or tests, as the patch leaves it. */
export interface ChangedFile {
  path: string;
  language: Language;
  text: string;
  oldText: string;
  tree: SyntaxNode;
  oldTree: SyntaxNode;
  hunks: Hunk[];
}

export async function readChangedFiles(
  git: Git,
  patch: InspectedPatch,
  paths: readonly string[],
): Promise<ChangedFile[]> {
  const files: ChangedFile[] = [];
  for (const path of paths) {
    const language = languageOf(path);
    if (!language) continue;
    const [oldText, text] = await Promise.all([readText(git, patch.base, path), readText(git, patch.head, path)]);
    const [oldTree, tree] = [await parse(path, oldText), await parse(path, text)];
    if (!oldTree || !tree) continue;
    files.push({ path, language, text, oldText, tree, oldTree, hunks: await readHunks(git, patch, path) });
  }
  return files;
}

export function overlaps({ line, endLine }: SyntaxNode, { from, to }: Span): boolean {
  return from < to && line < to && endLine >= from;
}

export function isOnAddedLine(node: SyntaxNode, { hunks }: ChangedFile): boolean {
  return hunks.some(({ added }) => overlaps(node, added));
}

/** Rust's `#[test]` functions and `#[cfg(test)]` modules, which share a file with the product. */
export function isInlineTest(node: SyntaxNode): boolean {
  return attributesOf(node).some(({ text }) => /^#\[(cfg\(test\)|(\w+::)*test\b)/.test(text));
}

/** The product code that the patch writes, outermost first. Code that it only moves, indents or wraps is left out. */
export function listNewNodes(file: ChangedFile): SyntaxNode[] {
  const spelling = ({ type, text }: SyntaxNode): string => `${type} ${text.replace(/\s+/g, "")}`;
  const wasRemoved = (node: SyntaxNode): boolean => file.hunks.some(({ removed }) => overlaps(node, removed));
  const removed = descendants(file.oldTree, (node) => !wasRemoved(node)).filter(wasRemoved);
  const old = new Set(removed.map(spelling));
  const isNew = (node: SyntaxNode): boolean =>
    isOnAddedLine(node, file) && !isInlineTest(node) && !old.has(spelling(node));
  return descendants(file.tree, (node) => !isNew(node)).filter((node) => node.isNamed && isNew(node));
}
