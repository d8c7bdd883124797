import type { LessonFinding } from "../../../core/records/lesson.ts";
import type { Git } from "../../../system/git/git.ts";
import { type Change, isFix, RECENT_CHANGES, readChanges } from "./changes.ts";
import { isFocused, reworkedBy, reworkFinding, validationOf } from "./fixes.ts";
import { Ownership } from "./ownership.ts";
import { readPatches } from "./patches.ts";
import type { Range } from "./range.ts";
import { RecentChanges } from "./recent.ts";
import { isReapplied, revertFindings, revertIn } from "./reverts.ts";
import { slipsIn } from "./slips.ts";

export { FIRST_REVIEW_LIMIT, type Range, resolveRange } from "./range.ts";

export interface History {
  /** In the range, those of merged branches included. */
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
  const ownership = new Ownership<Change>();
  const recent = new RecentChanges();
  const reverts = new Set<Change>();
  /** Commits that are no example to follow. */
  const flawed = new Set<string>();
  const findings: LessonFinding[] = [];
  let commits = 0;

  for await (const patch of readPatches(git, changes, signal)) {
    const { change, files } = patch;
    const balance = files.reduce((sum, file) => sum + file.balance, 0);
    const revert = revertIn(patch, balance, recent);
    const bringsBack = isReapplied(change) || (revert?.undone !== undefined && reverts.has(revert.undone));
    const mends = !revert && isFix(change);
    if (revert && !bringsBack) reverts.add(change);

    if (change.isInRange) {
      commits += 1 + change.merged.length;
      const found = reverts.has(change) && revert ? await revertFindings(git, patch, revert) : slipsIn(patch, mends);
      for (const { faulty } of found) if (faulty) flawed.add(faulty);
      const reworked = mends ? reworkedBy(patch, ownership) : [];
      for (const [{ id }] of reworked) flawed.add(id);
      if (reworked[0]) found.push(reworkFinding(change, reworked[0]));
      const validation = mends && validationOf(patch);
      findings.push(...found, ...(validation ? [validation] : []));
    }

    ownership.apply(files, mends && isFocused(patch) ? change : undefined);
    recent.add(change, balance);
    if (change.position % RECENT_CHANGES === 0)
      ownership.keepOnly(({ position }) => change.position - position < RECENT_CHANGES);
  }
  return { commits, findings: findings.filter(({ kind, fix }) => kind !== "done_right" || !flawed.has(fix ?? "")) };
}
