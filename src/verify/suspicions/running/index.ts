import { listOf } from "../../../core/text.ts";
import type { Git } from "../../../system/git/git.ts";
import { type InspectedPatch, isProductPath } from "../edits.ts";
import type { Suspicion } from "../suspicion.ts";
import { breakLines, findDoubts } from "./broken-lines.ts";
import { readChangedFiles } from "./changed-files.ts";
import { readConstants } from "./constants.ts";
import type { Findings, Trials } from "./trials.ts";
import { findUnneededCode } from "./unneeded-code.ts";
import { varyInputs } from "./varied-inputs.ts";

/** Looks for a lazy fix by running altered tests and altered code, for as long as the budget lasts. */
export async function runExperiments(
  git: Git,
  patch: InspectedPatch,
  trials: Trials,
): Promise<{ suspicions: Suspicion[]; notes: string[] }> {
  const fixPaths = patch.paths.filter((path) => isProductPath(patch, path));
  const fix = await readChangedFiles(git, patch, fixPaths);
  const tests = await readChangedFiles(git, patch, patch.testFiles);
  if (fix.length === 0 || tests.length === 0) return { suspicions: [], notes: [] };
  const constants = await readConstants(git, patch, fix);
  const doubts = findDoubts(trials, fix, tests);

  // Those that are likelier to find something in this patch go first.
  const experiments = [
    { rank: doubts.length > 0 ? 0 : 3, run: () => breakLines(trials, fix, doubts) },
    { rank: 1, run: () => findUnneededCode(trials, fix) },
    { rank: constants.hasAny ? 2 : 4, run: () => varyInputs(trials, tests, constants) },
  ];
  const findings: Findings[] = [];
  for (const { run } of experiments.sort((a, b) => a.rank - b.rank)) findings.push(await run());

  const leftOut = findings.flatMap((each) => each.leftOut ?? []);
  const notes = findings.flatMap((each) => each.note ?? []);
  if (leftOut.length > 0)
    notes.push(`Extra runs get a quarter of a proof's time, which was too little to ${listOf(leftOut, "or")}.`);
  return {
    suspicions: findings.flatMap((each) => each.suspicions ?? []),
    notes: notes.length > 0 ? [notes.join(" ")] : [],
  };
}
