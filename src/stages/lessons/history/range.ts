import { blocked, type HearsayError, invalid } from "../../../core/errors.ts";
import { shortCommit } from "../../../core/text.ts";
import type { Git } from "../../../system/git/git.ts";

/** How many changes of the target a first review reads. */
export const FIRST_REVIEW_LIMIT = 10_000;

export interface Range {
  /** The last commit that is left out. Null is the start of history. */
  from: string | null;
  to: string;
  /** Whether older changes were left out, because a first review has a limit. */
  truncated: boolean;
}

export interface RangeRequest {
  /** What the user asked for. It wins over `recorded`. */
  from?: string | null;
  to: string;
  /** Where the last review ended. */
  recorded?: string | null;
}

export async function resolveRange(git: Git, request: RangeRequest, limit = FIRST_REVIEW_LIMIT): Promise<Range> {
  if (!(await git.findCommit(request.to)) && !(await hasCommits(git))) {
    const message = `${git.dir} has no commits yet, so there is no history to review.`;
    throw blocked("no_commits", message, "Commit something first.");
  }
  const to = await git.commit(request.to);
  const isShallow = (await git.ask(["rev-parse", "--is-shallow-repository"])) === "true";
  const start = request.from || request.recorded;
  if (!start) {
    const from = (await git.findCommit(`${to}~${limit}`)) ?? null;
    if (isShallow && !from) throw shallowClone(git);
    return { from, to, truncated: from !== null };
  }

  const from = await git.findCommit(start);
  if (from && (await git.isAncestor(from, to))) {
    // Where a shallow clone is cut off, commits seem to have no parents.
    if (isShallow && (await git.run(["rev-list", "--max-parents=0", to, `^${from}`, "--"]))) throw shallowClone(git);
    return { from, to, truncated: false };
  }
  if (isShallow) throw shallowClone(git);
  if (request.from) await git.commit(start);
  const fork = from && (await git.ask(["merge-base", from, to]));
  const cure = fork
    ? `Review from the last commit that they share: \`hearsay lesson review --from ${shortCommit(fork)}\`.`
    : "Name the last commit to leave out: `hearsay lesson review --from COMMIT`.";
  if (request.from) throw invalid("not_a_range", `${start} is not in the history of ${request.to}.`, cure);
  const fate = from ? `is not in the history of ${request.to}` : "this repository does not have";
  throw blocked(
    "history_rewritten",
    `The last review ended at ${shortCommit(start)}, which ${fate}. History was rewritten, or this clone is behind.`,
    `${cure} If the clone is behind, pull first.`,
  );
}

export async function hasCommits(git: Git): Promise<boolean> {
  return Boolean(await git.ask(["rev-list", "--all", "--max-count=1"]));
}

function shallowClone(git: Git): HearsayError {
  return blocked(
    "shallow_clone",
    `${git.dir} is a shallow clone, and lacks commits that the review has to read.`,
    "Run `git fetch --unshallow`. With actions/checkout, set `fetch-depth: 0`.",
  );
}
