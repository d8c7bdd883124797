import { invalid } from "../core/errors.ts";
import { Git } from "../system/git/git.ts";

export async function repositoryAt(dir: string): Promise<Git> {
  const git = new Git(dir);
  if (await git.root()) return git;
  throw invalid(
    "no_repository",
    `${dir} is not in a git repository.`,
    "Run this in the repository that holds the change.",
  );
}

/** Where a change really starts, since its base may have moved on. */
export async function mergeBase(git: Git, base: string, head: string): Promise<string> {
  const commit = await git.ask(["merge-base", await git.commit(base), await git.commit(head)]);
  if (commit) return commit;
  throw invalid(
    "unrelated_revisions",
    `${base} and ${head} share no history.`,
    "Name the commit that the change starts from. In a shallow clone, run `git fetch --unshallow` first.",
  );
}
