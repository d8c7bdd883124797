import { type Hunk, parseDiff } from "../../core/parse/diff.ts";
import type { Git } from "../../system/git/git.ts";
import type { Runner } from "../runners/runner.ts";
import { descendants, type Language, languageOf, MAX_SOURCE_LENGTH, parse, type SyntaxNode } from "../syntax/index.ts";
import { Constants } from "./constants.ts";

/** Code that is not the product, though it is no test either. */
const NOT_PRODUCT =
  /^(docs?|examples?|bench(es|marks?)?|scripts|dist|\.[^/]+)\/|(^|\/)(vendor|node_modules)\/|\.(d\.[cm]?ts|config\.[cm]?[jt]s|min\.js)$/;

/** A patch whose regression tests are known. */
export interface InspectedPatch extends Pick<Runner, "graftTests"> {
  base: string;
  head: string;
  /** Every path that the patch adds or edits. */
  paths: readonly string[];
  /** The files that make up the regression tests. */
  testFiles: readonly string[];
  /** The names of the regression tests. Without them, every test that the patch changes counts as one. */
  testNames?: readonly string[];
  isTest(path: string): boolean;
}

/** The product code in one version of a file. */
export interface Code {
  /** Every node of its tree, in the order of the source. */
  nodes: SyntaxNode[];
  constants: Constants;
}

/** One file of product code, as the patch leaves it. */
export interface Edit extends Code {
  path: string;
  language: Language;
  old: Code;
  /** The tests inside the file, which `nodes` leaves out. */
  testNodes: SyntaxNode[];
  added: ReadonlySet<number>;
}

export function isProductPath(patch: InspectedPatch, path: string): boolean {
  return !patch.isTest(path) && !NOT_PRODUCT.test(path);
}

export async function readEdits(git: Git, patch: InspectedPatch): Promise<Edit[]> {
  const edits: Edit[] = [];
  const neighbours: Constants[] = [];
  for (const path of patch.paths) {
    const language = languageOf(path);
    if (!language || !isProductPath(patch, path)) continue;
    const [{ nodes: oldNodes }, { nodes, testNodes }, hunks] = await Promise.all([
      readNodes(git, patch, patch.base, path),
      readNodes(git, patch, patch.head, path),
      readHunks(git, patch, path),
    ]);
    const old = { nodes: oldNodes, constants: new Constants(oldNodes) };
    const constants = new Constants(nodes, neighbours);
    neighbours.push(constants);
    edits.push({ path, language, nodes, constants, old, testNodes, added: addedLines(hunks) });
  }
  return edits;
}

async function readNodes(
  git: Git,
  { graftTests }: InspectedPatch,
  commit: string,
  path: string,
): Promise<Pick<Edit, "nodes" | "testNodes">> {
  const text = await readText(git, commit, path);
  const testLines = findRemovedLines(text, (await graftTests?.(path, text, "")) ?? text);
  const all = descendants(await parse(path, text));
  const isTest = ({ line, parent }: SyntaxNode): boolean => parent !== undefined && testLines.has(line);
  return { nodes: all.filter((node) => !isTest(node)), testNodes: all.filter(isTest) };
}

/** Empty for a file that is absent, binary or too large. */
export async function readText(git: Git, commit: string, path: string): Promise<string> {
  const text = (await git.readFile(commit, path)) ?? "";
  return text.length > MAX_SOURCE_LENGTH || text.includes("\0") ? "" : text;
}

export async function readHunks(git: Git, { base, head }: InspectedPatch, path: string): Promise<Hunk[]> {
  const diff = await git.run(["diff-tree", "-r", "-p", "-U0", "--text", base, head, "--", path]);
  return parseDiff(diff).filter((entry) => entry.kind === "hunk");
}

export function addedLines(hunks: readonly Hunk[]): Set<number> {
  return new Set(hunks.flatMap(({ added: { from, to } }) => Array.from({ length: to - from }, (_, at) => from + at)));
}

/** The numbers of the lines of `whole` that were cut to make `part`. */
function findRemovedLines(whole: string, part: string): Set<number> {
  const [lines, kept] = [whole.split("\n"), part.split("\n")];
  const [firstCut, known] = [lines.findIndex((line, at) => line !== kept[at]), new Set(kept)];
  const missing = new Set<number>();
  for (let at = firstCut; at >= 0 && at < lines.length; at++) if (!known.has(lines[at] ?? "")) missing.add(at + 1);
  return missing;
}
