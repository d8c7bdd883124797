import type { LessonFinding } from "../../../core/records/lesson.ts";
import type { Git } from "../../../system/git/git.ts";
import { type Change, isFix, RECENT_CHANGES, readChanges } from "./changes.ts";
import { findReworkedFixes, isSmallFix, reworkFinding, testFinding } from "./fixes.ts";
import { LineOwners } from "./line-owners.ts";
import { readPatches } from "./patches.ts";
import type { Range } from "./range.ts";
import { type EarlierChanges, findRevert, isReapplied, revertFindings } from "./reverts.ts";
import { findUnreadySigns } from "./unready.ts";

export interface History {
  /** The number of commits in the range, with those of merged branches. */
  commits: number;
  /** Oldest first. */
  findings: LessonFinding[];
}

/** What git alone shows of rework, changes that should not have merged, and fixes with and without tests. */
export async function findInHistory(
  git: Git,
  range: Range,
  { signal }: { signal?: AbortSignal } = {},
): Promise<History> {
  const changes = await readChanges(git, range, signal);
  const ownership = new LineOwners<Change>();
  const earlier: EarlierChanges = [];
  const reverts = new Set<Change>();
  /** Commits that a finding blames, which therefore cannot be examples of work done right. */
  const blamed = new Set<string>();
  const findings: LessonFinding[] = [];
  let commits = 0;

  for await (const patch of readPatches(git, changes, signal)) {
    const { change, files } = patch;
    const checksum = files.reduce((sum, file) => sum + file.checksum, 0);
    const revert = findRevert(patch, checksum, earlier);
    const bringsBack = isReapplied(change) || (revert?.undone !== undefined && reverts.has(revert.undone));
    const isAFix = !revert && isFix(change);
    if (revert && !bringsBack) reverts.add(change);

    if (change.isInRange) {
      commits += 1 + change.merged.length;
      const found =
        reverts.has(change) && revert ? await revertFindings(git, patch, revert) : findUnreadySigns(patch, isAFix);
      for (const { faulty } of found) if (faulty) blamed.add(faulty);
      const reworked = isAFix ? findReworkedFixes(patch, ownership) : [];
      for (const [{ id }] of reworked) blamed.add(id);
      if (reworked[0]) found.push(reworkFinding(change, reworked[0]));
      const validation = isAFix && testFinding(patch);
      findings.push(...found, ...(validation ? [validation] : []));
    }

    ownership.apply(files, isAFix && isSmallFix(patch) ? change : undefined);
    earlier.push({ change, checksum });
    if (change.position % RECENT_CHANGES === 0)
      ownership.keepOnly(({ position }) => change.position - position < RECENT_CHANGES);
  }
  return { commits, findings: findings.filter(({ kind, fix }) => kind !== "done_right" || !blamed.has(fix ?? "")) };
}
