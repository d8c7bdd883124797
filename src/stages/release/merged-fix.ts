import { type Change, findRevertOfChange } from "../../adapters/forges/git/copies.ts";
import { invalid, refused } from "../../core/errors.ts";
import { shortCommit } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import type { Git } from "../../system/git/git.ts";
import { Workbench } from "../../system/git/workbench.ts";

const MOST_COMMITS = 250;
const MOST_MEGABYTES = 100;
const NAME_THE_FIX = "Name the commit or merge that made the fix, or its commits as BASE..LAST.";

export interface MergedFix extends Change {
  bundle: Uint8Array;
}

/** Reads a fix that is on the target: a commit, a merge (all that it brought in), or `BASE..LAST`. */
export async function readMergedFix(project: Project, revision: string): Promise<MergedFix> {
  const { git, config } = project;
  const { base, head } = await endsOf(git, revision);
  const target = await targetHead(project);
  if (!(await git.isAncestor(head, target))) {
    throw refused(
      "not_merged",
      `${shortCommit(head)} is not on ${config.project.target}.`,
      `Merge it, or bring ${config.project.target} up to date. After a squash, name the squashed commit.`,
    );
  }
  const commits = Number(await git.run(["rev-list", "--count", `${base}..${head}`]));
  if (commits > MOST_COMMITS)
    throw invalid("fix_too_large", `${revision} has ${commits} commits; the limit is ${MOST_COMMITS}.`, NAME_THE_FIX);
  const files = (await git.changes(base, head)).map(({ path }) => path);
  if (files.length === 0) throw invalid("no_change", `${revision} changes no file.`, NAME_THE_FIX);
  const revert = await findRevertOfChange(git, { base, head, files }, target);
  if (revert) {
    throw refused(
      "fix_reverted",
      `${shortCommit(revert)} reverted ${revision}.`,
      "If the fix was made again, link that commit.",
    );
  }
  const bundle = await Workbench.use(git, (bench) => bench.bundle(base, head));
  if (bundle.length > MOST_MEGABYTES * 2 ** 20)
    throw invalid("fix_too_large", `${revision} is larger than ${MOST_MEGABYTES} MB.`, NAME_THE_FIX);
  return { base, head, files, bundle };
}

async function endsOf(git: Git, revision: string): Promise<Pick<Change, "base" | "head">> {
  const [first = "", last, ...more] = revision.split("..");
  if (last === undefined) {
    const head = await git.commit(first);
    const base = await git.findCommit(`${head}^`);
    if (base) return { base, head };
    throw invalid(
      "no_parent",
      `${revision} has no parent to compare it with.`,
      "In a shallow clone, run `git fetch --unshallow` first.",
    );
  }
  if (!first || !last || last.startsWith(".") || more.length > 0)
    throw invalid("bad_range", `${revision} is not a range of the form BASE..LAST.`, NAME_THE_FIX);
  const [base, head] = [await git.commit(first), await git.commit(last)];
  if (await git.isAncestor(base, head)) return { base, head };
  throw invalid("bad_range", `${first} is not an ancestor of ${last}.`, NAME_THE_FIX);
}
