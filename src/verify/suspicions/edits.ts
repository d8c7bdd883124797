import { type Hunk, parseDiff, type Span } from "../../core/parse/diff.ts";
import type { Git } from "../../system/git/git.ts";
import type { Runner } from "../runners/runner.ts";
import { findConstants, foldConstants, inlineConstants } from "./constants.ts";
import { detectLanguage, type Language, type Token, tokenize } from "./tokens.ts";

/** Larger files are generated, and are not read. */
const MAX_FILE_LENGTH = 1_000_000;
/** Code that is not the product, though it is no test either. */
const NOT_PRODUCT =
  /^(docs?|examples?|bench(es|marks?)?|scripts|\.[^/]+)\/|(^|\/)(vendor|node_modules)\/|\.(d\.[cm]?ts|config\.[cm]?[jt]s|min\.js)$/;

/** A patch whose regression tests are known. */
export interface InspectedPatch extends Pick<Runner, "graftTests"> {
  base: string;
  head: string;
  /** Every path that the patch adds or edits. */
  paths: readonly string[];
  /** The files that make up the regression tests. */
  testFiles: readonly string[];
  isTest(path: string): boolean;
}

/** One file of product code, before and after the patch. Tokens leave out the tests inside it. */
export interface Edit {
  path: string;
  language: Language;
  oldLines: string[];
  lines: string[];
  oldTokens: Token[];
  tokens: Token[];
  /** `tokens`, with constants replaced by their values. */
  resolved: Token[];
  testTokens: Token[];
  hunks: Hunk[];
  added: ReadonlySet<number>;
}

export async function readEdits(git: Git, patch: InspectedPatch): Promise<Edit[]> {
  const edits: Array<Omit<Edit, "resolved">> = [];
  for (const path of patch.paths) {
    const language = detectLanguage(path);
    if (!language || patch.isTest(path) || NOT_PRODUCT.test(path)) continue;
    const [before, after, hunks] = await Promise.all([
      readText(git, patch.base, path),
      readText(git, patch.head, path),
      readHunks(git, patch, path),
    ]);
    const split = (text: string): [Token[], Token[]] => {
      const testLines = findRemovedLines(text, patch.graftTests?.(path, text, "") ?? text);
      const all = foldConstants(tokenize(text, language));
      return [all.filter(({ line }) => !testLines.has(line)), all.filter(({ line }) => testLines.has(line))];
    };
    const [[oldTokens], [tokens, testTokens]] = [split(before), split(after)];
    const texts = { oldLines: before.split("\n"), lines: after.split("\n") };
    edits.push({ path, language, ...texts, oldTokens, tokens, testTokens, hunks, added: addedLines(hunks) });
  }
  const shared = edits.flatMap(({ tokens }) => [...findConstants(tokens)].filter(([name]) => /^[A-Z]/.test(name)));
  return edits.map((edit) => ({
    ...edit,
    resolved: inlineConstants(edit.tokens, new Map([...shared, ...findConstants(edit.tokens)])),
  }));
}

/** Empty for a file that is absent, binary or too large. */
export async function readText(git: Git, commit: string, path: string): Promise<string> {
  const text = (await git.readFile(commit, path)) ?? "";
  return text.length > MAX_FILE_LENGTH || text.includes("\0") ? "" : text;
}

export async function readHunks(git: Git, { base, head }: InspectedPatch, path: string): Promise<Hunk[]> {
  const diff = await git.run(["diff-tree", "-r", "-p", "-U0", "--text", base, head, "--", path]);
  return parseDiff(diff).filter((entry) => entry.kind === "hunk");
}

export function addedLines(hunks: readonly Hunk[]): Set<number> {
  return new Set(hunks.flatMap(({ added: { from, to } }) => Array.from({ length: to - from }, (_, at) => from + at)));
}

export function tokensInSpan({ from, to }: Span, tokens: readonly Token[]): Token[] {
  return tokens.filter(({ line }) => line >= from && line < to);
}

/** The numbers of the lines of `whole` that were cut to make `part`. */
function findRemovedLines(whole: string, part: string): Set<number> {
  const [lines, kept] = [whole.split("\n"), part.split("\n")];
  const [firstCut, known] = [lines.findIndex((line, at) => line !== kept[at]), new Set(kept)];
  const missing = new Set<number>();
  for (let at = firstCut; at >= 0 && at < lines.length; at++) if (!known.has(lines[at] ?? "")) missing.add(at + 1);
  return missing;
}
