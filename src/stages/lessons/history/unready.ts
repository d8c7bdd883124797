import { saysUnfinished } from "../../../core/commit-messages.ts";
import type { LessonFinding } from "../../../core/records/lesson.ts";
import { count, shortCommit } from "../../../core/text.ts";
import type { FileDiff } from "./file-diff.ts";
import { formatCommit, historyFinding, type Pattern } from "./finding.ts";
import type { Patch } from "./patches.ts";

/** Signs that a change was not ready to merge: conflict markers, a focused, skipped or deleted test, or "WIP". */
export function findUnreadySigns({ change, files }: Patch, isFix: boolean): LessonFinding[] {
  const found: LessonFinding[] = [];
  const report = (pattern: Pattern, what: string, shows: (file: FileDiff) => boolean): void => {
    const where = files.filter(shows);
    const summary = (paths: string): string => `${formatCommit(change)} ${what} in ${paths}`;
    if (where.length > 0) found.push(historyFinding(pattern, change, { summary, files: where, faulty: change.id }));
  };
  // Summed over the change, so that a test that only moves counts for nothing.
  const total = (measure: (file: FileDiff) => number): number => files.reduce((sum, file) => sum + measure(file), 0);

  report("conflict_markers", "left conflict markers", hasConflict);
  if (total(({ signs }) => signs.focus) > 0)
    report("focused_test", "left a focused test", ({ signs }) => signs.focus > 0);
  if (total(({ signs }) => signs.skip) > 0 && change.parents.length > 0)
    report("skipped_test", "skipped a test", ({ signs }) => signs.skip > 0);

  const lost = -total(({ signs }) => signs.test);
  // Merging tests into one table loses none, and adds at least half as many lines as it removes.
  if (isFix && lost > 0 && total(({ testLines }) => testLines.removed - 2 * testLines.added) > 0)
    report("deleted_test", `deleted ${count(lost, "test")}`, ({ signs }) => signs.test < 0);

  const unfinished = [change, ...change.merged].find(({ title }) => saysUnfinished(title));
  if (unfinished && change.parents.length > 0) {
    const way = unfinished === change ? "" : ` with ${shortCommit(change.id)}`;
    const summary = (paths: string): string =>
      `${formatCommit(unfinished)} landed${way}, marked as unfinished (${paths})`;
    found.push(historyFinding("unfinished_commit", change, { summary, files, faulty: change.id }));
  }
  return found;
}

function hasConflict({ signs, role, path }: FileDiff): boolean {
  if (signs.conflictStart <= 0 || signs.conflictEnd <= 0) return false;
  const isExample =
    role === "docs" ? signs.fence > 0 : role === "test" && (signs.test > 0 || /conflict|merge/i.test(path));
  return !isExample && role !== "fixture";
}
