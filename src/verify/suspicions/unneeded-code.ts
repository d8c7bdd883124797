import type { Hunk } from "../../core/parse/diff.ts";
import { count } from "../../core/text.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { type Edit, tokensInSpan } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";
import { indentOf, printTokens, syntaxText, type Token } from "./tokens.ts";

const MAX_HUNKS_TRIED = 3;
/** For a suite quicker than this, three hunks are always tried. A slower one gets a tenth of its time for them. */
const QUICK_SUITE_MS = 15_000;
const SHARE_OF_SUITE = 0.1;

/** About three lines of logic. Less is a guard or a tidy-up, which honest fixes bring along. */
const MIN_NEW_TOKENS = 20;
const MIN_SIBLING_SIMILARITY = 0.6;
const MAX_HUNKS = 200;
/** Using the network, starting a process or writing a file is worth a look, however small the hunk. */
const SIDE_EFFECT =
  /\b(fetch|eval|exec(Sync|File)?|spawn(Sync)?|urlopen|(write|append)File(Sync)?|WriteFile|rmSync|rmtree)\(|child_process|\b(subprocess|requests)\.\w+\(|os\.system|exec\.Command|Command::new|ProcessBuilder|https?\.(get|request|Get|Post)\(/;
const REGEX_EXEC = /\.exec\(/g;
const DECLARATION =
  /^(export |pub |public )?(import|from|use|package|mod|type|interface|declare|struct|enum|trait)\b|^@|^#\[|^export[{*]|^(const|let|var)\b.*=require\("[^"]*"\);?$/;
const LOGIC = /^(if|for|while|switch|match|return|throw|raise|try|=>|=|:=|\+=|\?|&&|\|\|)$/;

interface CandidateHunk {
  edit: Edit;
  hunk: Hunk;
}

/** The way to run the patch's tests on a variant of the fix, and what that costs. */
export interface VariantRunner {
  suiteMs: number;
  /** What a run of only the patch's tests took. */
  narrowedMs: number;
  passes(commit: string, name: string): Promise<boolean>;
}

/** Removes hunks from the fix, one at a time, and reports those without which the patch's tests still pass. */
export async function findUnneededCode(
  bench: Workbench,
  head: string,
  edits: readonly Edit[],
  variants: VariantRunner,
): Promise<Suspicion[]> {
  const { suiteMs, narrowedMs, passes } = variants;
  // One run is reserved for the last check below, with every edit undone.
  const affordable =
    suiteMs < QUICK_SUITE_MS ? MAX_HUNKS_TRIED : Math.floor((suiteMs * SHARE_OF_SUITE) / narrowedMs) - 1;
  const commitWith = async (files: Array<[path: string, text: string]>): Promise<string> =>
    bench.commit({ tree: await bench.writeFiles(head, files), parents: [head], message: "Undo part of the fix" });
  const suspicions: Suspicion[] = [];
  for (const { edit, hunk } of listCandidateHunks(edits).slice(0, Math.max(0, Math.min(affordable, MAX_HUNKS_TRIED)))) {
    const { path } = edit;
    const { from: line, to } = hunk.added;
    const variant = await commitWith([[path, revertHunks(edit, [hunk])]]);
    if (!(await passes(variant, `the patch's tests without ${path}:${line}`))) continue;
    const what = `adds ${count(to - line, "line")} that the patch's tests pass without`;
    suspicions.push({ code: "unneeded_code", path, line, what });
  }
  if (suspicions.length === 0) return [];
  // Tests that pass with every edit undone run something else, such as a build that the set-up made.
  const undone = edits.map((edit): [string, string] => [edit.path, revertHunks(edit, productHunks(edit))]);
  return (await passes(await commitWith(undone), "the patch's tests without its code")) ? [] : suspicions;
}

function productHunks({ hunks, testTokens }: Edit): Hunk[] {
  return hunks.filter(({ added }) => tokensInSpan(added, testTokens).length === 0);
}

function revertHunks({ lines, oldLines }: Edit, hunks: readonly Hunk[]): string {
  let result = lines;
  for (const { added, removed } of hunks.toReversed()) {
    const original = oldLines.slice(removed.from - 1, removed.to - 1);
    result = result.slice(0, added.from - 1).concat(original, result.slice(added.to - 1));
  }
  return result.join("\n");
}

/** The hunks to try removing, largest first: those that add logic which repeats no other part of the patch. */
function listCandidateHunks(edits: readonly Edit[]): CandidateHunk[] {
  if (edits.flatMap(({ hunks }) => hunks).length > MAX_HUNKS) return [];
  const all = edits
    .flatMap((edit) =>
      edit.hunks.map((hunk) => ({
        edit,
        hunk,
        added: keepLogicTokens(tokensInSpan(hunk.added, edit.tokens), edit),
        removed: tokensInSpan(hunk.removed, edit.oldTokens),
      })),
    )
    .filter(({ added, removed }) => added.length + removed.length > 0);
  if (all.length < 2) return [];
  const removed = all.flatMap((each) => each.removed);
  return all
    .map((each) => ({ ...each, fresh: subtractTokens(each.added, each.removed) }))
    .filter(({ edit, hunk, added, fresh }, at) => {
      // A new file is needed, or not, by the hunk that starts to use it.
      if (tokensInSpan(hunk.added, edit.testTokens).length > 0 || edit.oldTokens.length === 0) return false;
      const hasSideEffect = (tokens: Token[]): boolean => SIDE_EFFECT.test(printTokens(tokens).replace(REGEX_EXEC, ""));
      const growth = added.length - (all[at]?.removed.length ?? 0);
      const isNewLogic = growth >= MIN_NEW_TOKENS && added.some((token) => LOGIC.test(syntaxText(token)));
      if (!isNewLogic && !(hasSideEffect(added) && !hasSideEffect(removed))) return false;
      const siblings = all
        .filter((_, other) => other !== at)
        .map((other) => subtractTokens(other.added, other.removed));
      const isMoved = sharedFraction(added, removed) > 0.9;
      return !isMoved && !siblings.some((sibling) => sharedFraction(fresh, sibling) >= MIN_SIBLING_SIMILARITY);
    })
    .sort((a, b) => b.fresh.length - a.fresh.length);
}

/** The tokens, less imports, types, annotations and docstrings. */
function keepLogicTokens(tokens: readonly Token[], { lines }: Edit): Token[] {
  const kept: Token[] = [];
  let declarationIndent = Number.POSITIVE_INFINITY;
  for (let start = 0, end = 0; start < tokens.length; start = end) {
    const number = tokens[start]?.line ?? 0;
    while (tokens[end]?.line === number) end++;
    const line = tokens.slice(start, end);
    const indent = indentOf(lines, number);
    if (indent > declarationIndent) continue;
    const isDeclaration = DECLARATION.test(printTokens(line));
    declarationIndent = isDeclaration ? indent : Number.POSITIVE_INFINITY;
    if (!isDeclaration && !line.every(({ kind }) => kind === "string")) for (const token of line) kept.push(token);
  }
  return kept;
}

/** Removes from `tokens` one token of the same text for each in `others`. */
function subtractTokens(tokens: readonly Token[], others: readonly Token[]): Token[] {
  const counts = new Map<string, number>();
  for (const { text } of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return tokens.filter(({ text }) => {
    const left = counts.get(text) ?? 0;
    counts.set(text, left - 1);
    return left <= 0;
  });
}

/** The share of `tokens` that `others` has too. Brackets and the like are in all code, and do not count. */
function sharedFraction(tokens: readonly Token[], others: readonly Token[]): number {
  const significant = tokens.filter((token) => !/^[()[\]{};,.]$/.test(syntaxText(token)));
  return 1 - subtractTokens(significant, others).length / Math.max(1, significant.length);
}
