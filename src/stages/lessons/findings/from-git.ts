import { targetRef } from "../../../adapters/forges/git/refs.ts";
import { listReleases } from "../../../adapters/forges/git/tags.ts";
import type { LinkedFinding } from "../../../core/records/lesson-review.ts";
import { count, shortCommit } from "../../../core/text.ts";
import { fetchTarget } from "../../../domain/outward/forge.ts";
import type { Project } from "../../../domain/project.ts";
import { targetHead } from "../../../domain/tasks/patch.ts";
import type { Git } from "../../../system/git/git.ts";
import { findInHistory } from "../history/index.ts";
import { FIRST_REVIEW_LIMIT, hasCommits, type Range, resolveRange } from "../history/range.ts";

export interface GivenRange {
  from?: string;
  to?: string;
}

export interface GitFindings {
  range: { from: string | null; to: string | null; commits: number };
  /** Where the next review starts. */
  reached: string | null;
  releases: string[];
  findings: LinkedFinding[];
  notes: string[];
}

/** Having no commits yet is no error, since a review also reads the store and the lessons. */
export async function findInGit(project: Project, given: GivenRange, recorded?: string): Promise<GitFindings> {
  const { git, config, signal } = project;
  if (!given.to) await fetchTarget(project);
  if (!given.from && !given.to && !recorded && !(await hasCommits(git))) {
    const notes = ["There are no commits yet, so only the records and the lessons were reviewed."];
    return { range: { from: null, to: null, commits: 0 }, reached: null, releases: [], findings: [], notes };
  }
  if (!given.to) await targetHead(project);
  const to = given.to ?? targetRef(config);
  // `--to` alone may name a commit from before the last review, or on another branch.
  const continues = !given.to || (recorded !== undefined && (await git.isAncestor(recorded, await git.commit(to))));
  const range = await resolveRange(git, { from: given.from, to, recorded: continues ? recorded : undefined });
  const { commits, findings } = await findInHistory(git, range, { signal });
  const bounds = ["--merged", range.to, ...(range.from ? ["--no-merged", range.from] : [])];
  const tags = await listReleases(git, config, bounds);
  const older = `Only the last ${count(FIRST_REVIEW_LIMIT, "change")} were read. For older ones: hearsay lesson review --to ${shortCommit(range.from ?? "")}`;
  return {
    range: { from: range.from, to: range.to, commits },
    reached: (await advancesReviewStart(project, range, recorded)) ? range.to : (recorded ?? null),
    releases: tags.map(({ tag }) => tag),
    findings: findings.map((finding) => ({ ...finding, failing_run: null, passing_run: null })),
    notes: range.truncated ? [older] : [],
  };
}

/**
 * Whether the next review starts where this range ends. That point stays on the target, never goes back, and skips no
 * commit, unless history was rewritten under it.
 */
async function advancesReviewStart({ git, config }: Project, { from, to }: Range, recorded?: string): Promise<boolean> {
  const target = targetRef(config);
  if (!(await git.isAncestor(to, target))) return false;
  if (!recorded || !(await git.isAncestor(recorded, target))) return true;
  return (await git.isAncestor(recorded, to)) && (!from || (await git.isAncestor(from, recorded)));
}

/** A finding without its commit ids, which is the same after a rebase or an amend. */
function withoutCommitIds({ pattern, summary, files }: LinkedFinding): string {
  return JSON.stringify([pattern, summary.replace(/\b[\da-f]{8}\b/g, ""), files]);
}

/** The ids of the findings in `met` that only look new, because the commit of a stored one was rebased or amended. */
export async function findRebased(
  git: Git,
  met: readonly LinkedFinding[],
  stored: readonly LinkedFinding[],
  head: string | null,
): Promise<Set<string>> {
  const ids = new Set(stored.map(({ finding_id }) => finding_id));
  const fresh = met.filter(({ finding_id }) => !ids.has(finding_id));
  if (!head || fresh.length === 0 || stored.length === 0) return new Set();
  const history = new Set((await git.run(["rev-list", head, "--"])).split("\n"));
  const isLost = ({ fix, faulty }: LinkedFinding): boolean => !history.has(fix ?? faulty ?? "");
  const inGit = stored.filter(({ subject }) => !subject);
  const lost = new Set(inGit.filter(isLost).map(withoutCommitIds));
  // If the rebased copy is stored too, a third finding that looks the same is the mistake made again.
  for (const finding of inGit) if (!isLost(finding)) lost.delete(withoutCommitIds(finding));
  return new Set(fresh.filter((finding) => lost.has(withoutCommitIds(finding))).map(({ finding_id }) => finding_id));
}
