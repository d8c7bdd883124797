import type { Hunk, Span } from "../../../core/parse/diff.ts";
import { count } from "../../../core/text.ts";
import { asFunction, asLiteral, descendants, type SyntaxNode } from "../../syntax/index.ts";
import type { Suspicion } from "../suspicion.ts";
import { type ChangedFile, isInlineTest, overlaps } from "./changed-files.ts";
import type { Findings, Trials } from "./trials.ts";

const MAX_HUNKS_TRIED = 3;
/** About three lines of logic. Less is a guard or a tidy-up, which honest fixes bring along. */
const MIN_NEW_TOKENS = 20;
const MIN_SIBLING_SIMILARITY = 0.6;
const MAX_HUNKS = 200;
/** Using the network, starting a process or writing a file is worth a look, however small the hunk. */
const SIDE_EFFECT =
  /\b(fetch|eval|exec(Sync|File)?|spawn(Sync)?|urlopen|(write|append)File(Sync)?|WriteFile|rmSync|rmtree)\(|child_process|\b(subprocess|requests)\.\w+\(|os\.system|exec\.Command|Command::new|ProcessBuilder|https?\.(get|request|Get|Post)\(/;
const REGEX_EXEC = /\.exec\(/g;
/** Imports, types and annotations. */
const DECLARATION =
  /^(import_\w+|(use|package|type|type_alias|interface|ambient|enum)_declaration|(struct|enum|trait|type|attribute)_item|decorator|(type_|marker_)?annotation|export_clause)$/;
const REQUIRE = /^(const|let|var)\b[^=]*=\s*require\([^()]*\);?$/;
const LOGIC = /^(if|for|while|switch|match|return|throw|raise|try|=>|=|:=|\+=|\?|&&|\|\|)$/;

interface Candidate {
  file: ChangedFile;
  hunk: Hunk;
}

/** Removes hunks from the fix, one at a time, and reports those without which the patch's tests still pass. */
export async function findUnneededCode(trials: Trials, fix: readonly ChangedFile[]): Promise<Findings> {
  const { budget, passing } = trials;
  const passes = async (name: string, files: Array<[string, string]>): Promise<boolean> => {
    const results = await trials.run({ name, source: "fix", files, only: passing.map(({ file }) => file) });
    const passed = new Set(results.filter(({ outcome }) => outcome === "passed").map(({ id }) => id));
    return passing.every(({ id }) => passed.has(id));
  };
  const candidates = listCandidates(fix).slice(0, MAX_HUNKS_TRIED);
  const suspicions: Suspicion[] = [];
  let tried = 0;
  for (const { file, hunk } of candidates) {
    // One run is reserved for the last check below, with every edit undone.
    if (!budget.allows(2, { hasDoubt: true })) break;
    const { path } = file;
    const { from: line, to } = hunk.added;
    tried++;
    if (!(await passes(`the patch's tests without ${path}:${line}`, [[path, revertHunks(file, [hunk])]]))) continue;
    const what = `adds ${count(to - line, "line")} that the patch's tests pass without`;
    suspicions.push({ code: "unneeded_code", path, line, what });
  }

  // Tests that pass with every edit undone run something else, such as a build that the set-up made.
  const undone = fix.map((file): [string, string] => [file.path, revertHunks(file, productHunks(file))]);
  const runsBuild = suspicions.length > 0 && (await passes("the patch's tests without its code", undone));
  const leftOut = tried < candidates.length ? `remove ${count(candidates.length - tried, "large hunk")}` : undefined;
  if (runsBuild || tried === 0) return { leftOut };
  const note = `The tests need ${tried - suspicions.length} of ${count(tried, "large hunk")} that Hearsay tried to remove.`;
  return { suspicions, note, leftOut };
}

function productHunks({ hunks, tree }: ChangedFile): Hunk[] {
  const tests = descendants(tree, isInlineTest).filter(isInlineTest);
  return hunks.filter(({ added }) => !tests.some((test) => overlaps(test, added)));
}

function revertHunks({ text, oldText }: ChangedFile, hunks: readonly Hunk[]): string {
  const oldLines = oldText.split("\n");
  let lines = text.split("\n");
  for (const { added, removed } of hunks.toReversed()) {
    const original = oldLines.slice(removed.from - 1, removed.to - 1);
    lines = lines.slice(0, added.from - 1).concat(original, lines.slice(added.to - 1));
  }
  return lines.join("\n");
}

/** The hunks to try removing, largest first: those that add logic which repeats no other part of the patch. */
function listCandidates(fix: readonly ChangedFile[]): Candidate[] {
  if (fix.flatMap(({ hunks }) => hunks).length > MAX_HUNKS) return [];
  const all = fix
    .flatMap((file) =>
      productHunks(file).map((hunk) => {
        const [added, removed] = [listTokens(file.tree, hunk.added), listTokens(file.oldTree, hunk.removed)];
        return { file, hunk, added, removed, fresh: subtractTokens(added, removed) };
      }),
    )
    .filter(({ added, removed }) => added.length + removed.length > 0);
  if (all.length < 2) return [];
  const allRemoved = all.flatMap(({ removed }) => removed);
  const hasSideEffect = (tokens: string[]): boolean => SIDE_EFFECT.test(printTokens(tokens).replace(REGEX_EXEC, ""));
  return all
    .filter(({ file, hunk, added, removed, fresh }) => {
      // A new file is needed, or not, by the hunk that starts to use it.
      if (file.oldText === "") return false;
      const isNewLogic = added.length - removed.length >= MIN_NEW_TOKENS && added.some((token) => LOGIC.test(token));
      if (!isNewLogic && !(hasSideEffect(added) && !hasSideEffect(allRemoved))) return false;
      const isMoved = sharedFraction(added, allRemoved) > 0.9;
      const siblings = all.filter((other) => other.hunk !== hunk);
      const isCalled = listDeclaredFunctions(file, hunk).some((name) =>
        siblings.some((each) => each.fresh.includes(name)),
      );
      return (
        !isMoved &&
        !isCalled &&
        !siblings.some((sibling) => sharedFraction(fresh, sibling.fresh) >= MIN_SIBLING_SIMILARITY)
      );
    })
    .sort((a, b) => b.fresh.length - a.fresh.length);
}

function listDeclaredFunctions({ tree }: ChangedFile, { added }: Hunk): string[] {
  const nodes = descendants(tree, (node) => !overlaps(node, added));
  return nodes.flatMap((node) => (node.line >= added.from && node.endLine < added.to && asFunction(node)?.name) || []);
}

/** The tokens on some lines, less imports, types, annotations and docstrings. */
function listTokens(tree: SyntaxNode, span: Span): string[] {
  const isDocstring = ({ type, children }: SyntaxNode): boolean =>
    type === "expression_statement" && asLiteral(children[0]) !== undefined;
  const isLeftOut = (node: SyntaxNode): boolean =>
    !overlaps(node, span) || DECLARATION.test(node.type) || REQUIRE.test(node.text) || isDocstring(node);
  const isToken = (node: SyntaxNode): boolean => node.children.length === 0 || asLiteral(node) !== undefined;
  return descendants(tree, (node) => isLeftOut(node) || isToken(node))
    .filter((node) => node !== tree && isToken(node) && !isLeftOut(node))
    .map(({ text }) => text);
}

function printTokens(tokens: readonly string[]): string {
  return tokens
    .map((token, at) => (/^\w/.test(token) && /\w$/.test(tokens[at - 1] ?? "") ? ` ${token}` : token))
    .join("");
}

/** Removes from `tokens` one equal token for each in `others`. */
function subtractTokens(tokens: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const token of others) counts.set(token, (counts.get(token) ?? 0) + 1);
  return tokens.filter((token) => {
    const left = counts.get(token) ?? 0;
    counts.set(token, left - 1);
    return left <= 0;
  });
}

/** The share of `tokens` that `others` has too. Brackets and the like are in all code, and do not count. */
function sharedFraction(tokens: readonly string[], others: readonly string[]): number {
  const significant = tokens.filter((token) => !/^[()[\]{};,.]$/.test(token));
  return 1 - subtractTokens(significant, others).length / Math.max(1, significant.length);
}
