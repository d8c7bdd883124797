import type { LessonFinding } from "../../../core/records/lesson.ts";
import { type Change, isRecent } from "./changes.ts";
import type { FileDiff } from "./file-diff.ts";
import { finding, named } from "./finding.ts";
import type { Ownership } from "./ownership.ts";
import type { Patch } from "./patches.ts";

/** A fix that writes more lines of source is a rewrite, and touching one of them later says little. */
const FOCUSED_FIX_LINES = 500;

export function isFocused({ files }: Patch): boolean {
  const hunks = files.flatMap((file) => file.hunks);
  return hunks.reduce((sum, { added }) => sum + added.to - added.from, 0) <= FOCUSED_FIX_LINES;
}

/** The recent fixes whose code this one rewrites, the latest first. */
export function reworkedBy({ change, files }: Patch, ownership: Ownership<Change>): Array<[Change, FileDiff[]]> {
  const reworked = new Map<Change, FileDiff[]>();
  for (const file of files) {
    for (const owner of ownership.ownersOf(file.oldPath, file.rewrittenLines())) {
      if (isRecent(owner, change)) reworked.set(owner, [...(reworked.get(owner) ?? []), file]);
    }
  }
  return [...reworked].sort(([a], [b]) => b.position - a.position);
}

export function reworkFinding(change: Change, [earlier, files]: [Change, FileDiff[]]): LessonFinding {
  const summary = (paths: string): string => `${named(change)} rewrote lines of the fix ${named(earlier)} in ${paths}`;
  return finding("fix_of_fix", change, { summary, files, faulty: earlier.id, fix: change.id });
}

/** Whether a fix of product code came with a test. */
export function validationOf({ change, files }: Patch): LessonFinding | undefined {
  const source = files.filter((file) => file.changesBehaviour());
  if (source.length === 0) return undefined;
  const tests = files.filter(
    ({ testLines, role, status }) => testLines.added > 0 || (role === "fixture" && status !== "deleted"),
  );
  const commits = { faulty: change.parents[0], fix: change.id };
  if (tests.length === 0) {
    const summary = (paths: string): string => `${named(change)} changed ${paths} with no test`;
    return finding("fix_without_test", change, { ...commits, summary, files: source });
  }
  const summary = (paths: string): string =>
    `${named(change)} came with a test and has stood so far (${paths}); seen in git, not run`;
  return finding("fix_with_test", change, { ...commits, summary, files: [...source, ...tests] });
}
