import type { Hunk } from "../../core/diff.ts";
import { count } from "../../core/text.ts";
import type { Workbench } from "../../system/git/workbench.ts";
import { type Edit, within } from "./edits.ts";
import type { Sign } from "./sign.ts";
import { spareHunks } from "./spare-hunks.ts";

const MAX_HUNKS_TRIED = 3;
/** Runs of a suite this quick are too short to ration. */
const QUICK_SUITE_MS = 15_000;
const SHARE_OF_SUITE = 0.1;

/** The way to run the patch's tests on a variant of the fix, and what that costs. */
export interface Retrial {
  suiteMs: number;
  /** What a run of only the patch's tests took. */
  narrowedMs: number;
  passes(commit: string, name: string): Promise<boolean>;
}

/** Takes hunks out of the fix, one at a time, and names those that the patch's tests do not miss. */
export async function unneededCode(
  bench: Workbench,
  head: string,
  edits: readonly Edit[],
  retrial: Retrial,
): Promise<Sign[]> {
  const { suiteMs, narrowedMs, passes } = retrial;
  // One run is kept back for the control.
  const affordable =
    suiteMs < QUICK_SUITE_MS ? MAX_HUNKS_TRIED : Math.floor((suiteMs * SHARE_OF_SUITE) / narrowedMs) - 1;
  const signs: Sign[] = [];
  for (const { edit, hunk } of spareHunks(edits).slice(0, Math.max(0, Math.min(affordable, MAX_HUNKS_TRIED)))) {
    const { path } = edit;
    const { from: line, to } = hunk.added;
    const variant = await commitWith(bench, head, [[path, reverted(edit, [hunk])]]);
    if (!(await passes(variant, `the patch's tests without ${path}:${line}`))) continue;
    const what = `adds ${count(to - line, "line")} that the patch's tests pass without`;
    signs.push({ code: "unneeded_code", path, line, what });
  }
  if (signs.length === 0) return [];
  // Tests that pass with every edit undone run something else, such as a build that the set-up made.
  const undone = edits.map((edit): [string, string] => [edit.path, reverted(edit, productHunks(edit))]);
  return (await passes(await commitWith(bench, head, undone), "the patch's tests without its code")) ? [] : signs;
}

function productHunks({ hunks, testTokens }: Edit): Hunk[] {
  return hunks.filter(({ added }) => within(added, testTokens).length === 0);
}

function reverted({ lines, oldLines }: Edit, hunks: readonly Hunk[]): string {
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
