import { count } from "../../../core/text.ts";
import { type Break, type Doubt, listBreaks, listDoubts } from "./breaks.ts";
import type { ChangedFile } from "./changed-files.ts";
import { replaceAll } from "./replace.ts";
import { findNamedTests } from "./test-slices.ts";
import type { Findings, Trials } from "./trials.ts";

const MAX_BREAKS = 4;
/** A test that misses one or two breaks is normal. */
const MIN_MISSED_BREAKS = 3;
/** A fix with more logic than this does real work besides the part in doubt. */
const MAX_BREAKS_OF_LAZY_FIX = 8;

/** `unclear` is for a break that does not build, load or end. */
type Reaction = "noticed" | "missed" | "unclear";

/** The parts of a small fix that a lazy test would not check. */
export function findDoubts(trials: Trials, fix: readonly ChangedFile[], tests: readonly ChangedFile[]): Doubt[] {
  if (fix.flatMap(listBreaks).length > MAX_BREAKS_OF_LAZY_FIX) return [];
  const texts = tests.flatMap((file) => findNamedTests(file, trials.regression)).map(({ node }) => node.text);
  return fix.flatMap((file) => listDoubts(file, texts.join("\n")));
}

/** Breaks the lines of a fix, the `doubts` first, until the regression test notices. */
export async function breakLines(
  trials: Trials,
  fix: readonly ChangedFile[],
  doubts: readonly Doubt[],
): Promise<Findings> {
  const all = doubts.length > 0 ? doubts.map(({ wrong }) => wrong) : fix.flatMap(listBreaks);
  const missed: Break[] = [];
  const summary = (): string | undefined =>
    missed.length > 0 ? `The regression test missed ${count(missed.length, "break")} in the fix.` : undefined;
  for (const each of all.slice(0, MAX_BREAKS)) {
    if (!trials.budget.allows(1, { hasDoubt: doubts.length > 0 }))
      return { note: summary(), leftOut: missed.length > 0 ? "try more breaks" : "break the fix's lines" };
    const reaction = await tryBreak(trials, each);
    if (reaction === "missed") missed.push(each);
    if (reaction !== "noticed") continue;
    const before = missed.length > 0 ? `, after missing ${count(missed.length, "other break")}` : "";
    return { note: `The regression test noticed ${each.what} at ${each.file.path}:${each.line}${before}.` };
  }

  const note = summary() ?? (all.length > 0 ? "No break in the fix's lines gave a usable result." : undefined);
  if (all.length > MAX_BREAKS) return { note };
  // A test would also miss a break in code that it does not get to, or if it runs a build that the set-up made.
  const suspects = doubts.length > 0 ? doubts.filter(({ wrong }) => missed.includes(wrong)) : doubtAll(missed);
  for (const { reach, what } of suspects) {
    if (!trials.budget.allows(1, { hasDoubt: true })) return { note, leftOut: "see whether the test gets that far" };
    if ((await tryBreak(trials, reach)) !== "noticed") continue;
    return { note, suspicions: [{ code: "weak_test", path: reach.file.path, line: reach.line, what }] };
  }
  return { note };
}

function doubtAll(missed: readonly Break[]): Array<Omit<Doubt, "wrong">> {
  const [first] = missed;
  if (!first || missed.length < MIN_MISSED_BREAKS || missed.some(({ file }) => file !== first.file)) return [];
  const { file, line } = first;
  const undo = { start: 0, end: file.text.length, text: file.oldText };
  const what = `can be broken in ${missed.length} ways, and the test notices none of them`;
  return [{ reach: { file, line, replacements: [undo], what: "undoing the fix" }, what }];
}

async function tryBreak({ regression, run }: Trials, { file, line, replacements, what }: Break): Promise<Reaction> {
  const results = await run({
    name: `the regression test after ${what} at ${file.path}:${line}`,
    source: "fix",
    files: [[file.path, replaceAll(file.text, replacements)]],
    only: regression.map((test) => test.file),
  });
  const seen = regression.map(({ id }) => results.find((result) => result.id === id));
  if (seen.some((result) => result?.outcome === "failed" && result.failure?.cause !== "unfinished")) return "noticed";
  return seen.every((result) => result?.outcome === "passed") ? "missed" : "unclear";
}
