import { type RevertClaim, saysReapply, saysRelease } from "../../../core/commit-messages.ts";
import type { LessonFinding } from "../../../core/records/lesson.ts";
import { count, shortCommit } from "../../../core/text.ts";
import type { Git } from "../../../system/git/git.ts";
import { type Change, type Commit, isRecent, RECENT_CHANGES } from "./changes.ts";
import { formatCommit, historyFinding, type Pattern } from "./finding.ts";
import type { Patch } from "./patches.ts";

export interface Revert {
  /** What it undoes, if that is recent. */
  undone?: Change;
  /** The commit that its message names. */
  commit?: string;
}

/** The changes that were read so far, oldest first, each with the sum of its files' checksums. */
export type EarlierChanges = Array<{ change: Change; checksum: number }>;

/** What a change reverts, if its message says so or its patch is the exact inverse of a recent one. */
export function findRevert({ change, files }: Patch, checksum: number, earlier: EarlierChanges): Revert | undefined {
  const recent = earlier.slice(-RECENT_CHANGES).filter((each) => isRecent(each.change, change));
  const inverse = checksum === 0 ? undefined : recent.findLast((each) => each.checksum === -checksum)?.change;
  const claims = revertClaims(change);
  for (const claim of claims) {
    const undone = findClaimed(claim, recent);
    if (undone) return { undone };
  }
  const declared = claims.find(({ isDeclared }) => isDeclared);
  if (declared) return { undone: inverse, commit: declared.commit };
  // An exact inverse is routine for releases, which set a version and put it back, and for docs and skipped tests.
  const isRoutine =
    [change, inverse].some((one) => one && saysRelease(one.title)) ||
    files.every(({ role }) => role === "docs" || role === "test");
  return inverse && !isRoutine ? { undone: inverse } : undefined;
}

function findClaimed({ commit, pull, subject }: RevertClaim, recent: EarlierChanges): Change | undefined {
  const holding = (matches: (part: Commit) => boolean): Change | undefined =>
    recent.findLast(({ change }) => matches(change) || change.merged.some(matches))?.change;
  const withoutPull = (text: string): string => text.replace(/( \(#\d+\))+$/, "");
  const title = subject && withoutPull(subject);
  return (
    (commit ? holding(({ id }) => id.startsWith(commit)) : undefined) ??
    (pull ? holding((part) => part.pull === pull) : undefined) ??
    (title ? holding((part) => part.subject === subject || withoutPull(part.title) === title) : undefined)
  );
}

export function isReapplied(change: Change): boolean {
  return saysReapply(change.title || (change.merged.at(-1)?.subject ?? ""));
}

export async function revertFindings(
  git: Git,
  { change, files }: Patch,
  { undone, commit }: Revert,
): Promise<LessonFinding[]> {
  const faulty = undone?.id ?? (commit && (await git.findCommit(commit)));
  const finding = (pattern: Pattern, summary: (paths: string) => string): LessonFinding =>
    historyFinding(pattern, change, { summary, files, faulty, fix: change.id });
  if (!undone) {
    const what = faulty ? shortCommit(faulty) : "an earlier change";
    return [finding("revert", (paths) => `${formatCommit(change)} reverted ${what} in ${paths}`)];
  }
  const days = Math.floor((change.time - undone.time) / (24 * 60 * 60));
  const when = days > 0 ? `after ${count(days, "day")}` : "within a day";
  return [
    finding("revert", (paths) => `${shortCommit(change.id)} reverted ${formatCommit(undone)} in ${paths}`),
    finding("reverted_soon", (paths) => `${formatCommit(undone)} was taken back ${when} (${paths})`),
  ];
}

/** A branch that reverts its own commits undoes nothing on the target. */
function revertClaims(change: Change): RevertClaim[] {
  const isOwn = ({ commit, subject }: RevertClaim): boolean =>
    change.merged.some((part) => (commit && part.id.startsWith(commit)) || part.subject === subject);
  const claimOf = ({ reverts }: Commit): RevertClaim[] => (reverts && !isOwn(reverts) ? [reverts] : []);
  // In a branch of several commits, "Revert my last edit" counts only if it names a change of the target.
  const inBranch = change.merged
    .flatMap(claimOf)
    .map((claim) => (change.merged.length > 1 ? { ...claim, isDeclared: false } : claim));
  const pull = change.branch.match(/(?:^|\/)revert-(\d+)-/)?.[1];
  return [...inBranch, ...claimOf(change), ...(pull ? [{ isDeclared: true, pull }] : [])];
}
