import { targetRef } from "../../../adapters/forges/git/refs.ts";
import type { LinkedFinding } from "../../../core/records/lesson-review.ts";
import { count, shortCommit } from "../../../core/text.ts";
import { fetchTarget } from "../../../domain/outward/forge.ts";
import type { Project } from "../../../domain/project.ts";
import { targetHead } from "../../../domain/tasks/patch.ts";
import { FIRST_REVIEW_LIMIT, findInHistory, type Range, resolveRange } from "../history/index.ts";

export interface GivenRange {
  from?: string;
  to?: string;
}

export interface HistoryRead {
  range: { from: string | null; to: string | null; commits: number };
  /** Where the next review starts. */
  reached: string | null;
  releases: string[];
  findings: LinkedFinding[];
  notes: string[];
}

/** Git's part of a review. A project with no commits yet still has records and lessons to review. */
export async function readHistory(project: Project, given: GivenRange, recorded?: string): Promise<HistoryRead> {
  const { git, config, signal } = project;
  if (!given.to) await fetchTarget(project);
  if (!given.from && !given.to && !recorded && !(await git.ask(["rev-list", "--all", "--max-count=1"]))) {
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
  const tags = await git.run(["tag", "--list", "--sort=version:refname", ...bounds, "--", config.release.tags]);
  const older = `Only the last ${count(FIRST_REVIEW_LIMIT, "change")} were read. For older ones: hearsay lesson review --to ${shortCommit(range.from ?? "")}`;
  return {
    range: { from: range.from, to: range.to, commits },
    reached: (await movesMark(project, range, recorded)) ? range.to : (recorded ?? null),
    releases: tags.split("\n").filter(Boolean),
    findings: findings.map((finding) => ({ ...finding, failing_run: null, passing_run: null })),
    notes: range.truncated ? [older] : [],
  };
}

/** The mark stays on the target, never goes back, and skips nothing, unless history was rewritten under it. */
async function movesMark({ git, config }: Project, { from, to }: Range, recorded?: string): Promise<boolean> {
  const target = targetRef(config);
  if (!(await git.isAncestor(to, target))) return false;
  if (!recorded || !(await git.isAncestor(recorded, target))) return true;
  return (await git.isAncestor(recorded, to)) && (!from || (await git.isAncestor(from, recorded)));
}
