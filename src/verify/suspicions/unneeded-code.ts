import type { Hunk } from "../../core/parse/diff.ts";
import { count } from "../../core/text.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { listCandidateHunks } from "./candidate-hunks.ts";
import { type Edit, tokensInSpan } from "./edits.ts";
import type { Suspicion } from "./suspicion.ts";

const MAX_HUNKS_TRIED = 3;
/** For a suite quicker than this, three hunks are always tried. A slower one gets a tenth of its time for them. */
const QUICK_SUITE_MS = 15_000;
const SHARE_OF_SUITE = 0.1;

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
  const suspicions: Suspicion[] = [];
  for (const { edit, hunk } of listCandidateHunks(edits).slice(0, Math.max(0, Math.min(affordable, MAX_HUNKS_TRIED)))) {
    const { path } = edit;
    const { from: line, to } = hunk.added;
    const variant = await commitWith(bench, head, [[path, revertHunks(edit, [hunk])]]);
    if (!(await passes(variant, `the patch's tests without ${path}:${line}`))) continue;
    const what = `adds ${count(to - line, "line")} that the patch's tests pass without`;
    suspicions.push({ code: "unneeded_code", path, line, what });
  }
  if (suspicions.length === 0) return [];
  // Tests that pass with every edit undone run something else, such as a build that the set-up made.
  const undone = edits.map((edit): [string, string] => [edit.path, revertHunks(edit, productHunks(edit))]);
  return (await passes(await commitWith(bench, head, undone), "the patch's tests without its code")) ? [] : suspicions;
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

async function commitWith(
  bench: Workbench,
  parent: string,
  files: Array<[path: string, text: string]>,
): Promise<string> {
  return bench.commit({
    tree: await bench.writeFiles(parent, files),
    parents: [parent],
    message: "Undo part of the fix",
  });
}
