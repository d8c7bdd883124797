import { append } from "../../../core/lists.ts";
import type { LessonFinding } from "../../../core/records/lesson.ts";
import { type Change, isRecent } from "./changes.ts";
import type { FileDiff } from "./file-diff.ts";
import { formatCommit, historyFinding } from "./finding.ts";
import type { LineOwners } from "./line-owners.ts";
import type { Patch } from "./patches.ts";

/** A fix that adds over 500 lines of source is a rewrite, so a later edit to one of them does not count as rework. */
const MAX_SMALL_FIX_LINES = 500;

type ReworkedFix = [earlier: Change, rewritten: FileDiff[]];

export function isSmallFix({ files }: Patch): boolean {
  const hunks = files.flatMap((file) => file.hunks);
  return hunks.reduce((sum, { added }) => sum + added.to - added.from, 0) <= MAX_SMALL_FIX_LINES;
}

/**
 * The recent fixes whose code this one rewrites, the latest first. A fix that only adds lines beside an earlier one is
 * not seen as rework.
 */
export function findReworkedFixes({ change, files }: Patch, ownership: LineOwners<Change>): ReworkedFix[] {
  const reworked = new Map<Change, FileDiff[]>();
  for (const file of files) {
    for (const owner of ownership.ownersOf(file.oldPath, file.rewrittenLines())) {
      if (isRecent(owner, change)) append(reworked, owner, file);
    }
  }
  return [...reworked].sort(([a], [b]) => b.position - a.position);
}

export function reworkFinding(change: Change, [earlier, files]: ReworkedFix): LessonFinding {
  const summary = (paths: string): string =>
    `${formatCommit(change)} rewrote lines of the fix ${formatCommit(earlier)} in ${paths}`;
  return historyFinding("fix_of_fix", change, { summary, files, faulty: earlier.id, fix: change.id });
}

/**
 * A `fix_with_test` or `fix_without_test` finding. Undefined for a fix that changes no product code. It goes by the
 * diff alone, and never runs the test.
 */
export function testFinding({ change, files }: Patch): LessonFinding | undefined {
  const source = files.filter((file) => file.changesBehaviour());
  if (source.length === 0) return undefined;
  const tests = files.filter(
    ({ testLines, role, status }) => testLines.added > 0 || (role === "fixture" && status !== "deleted"),
  );
  const commits = { faulty: change.parents[0], fix: change.id };
  if (tests.length === 0) {
    const summary = (paths: string): string => `${formatCommit(change)} changed ${paths} with no test`;
    return historyFinding("fix_without_test", change, { ...commits, summary, files: source });
  }
  const summary = (paths: string): string =>
    `${formatCommit(change)} came with a test and has stood so far (${paths}); seen in git, not run`;
  return historyFinding("fix_with_test", change, { ...commits, summary, files: [...source, ...tests] });
}
