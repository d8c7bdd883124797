import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { refused } from "../../../core/errors.ts";
import { lastLines } from "../../../core/text.ts";
import { Git } from "../../../system/git/git.ts";

interface Worktree {
  dir: string;
  ref: string | undefined;
}

/**
 * Moves `branch` from `expected` forward to `commit`. It never stashes, resets or overwrites: where git could only
 * go on by touching someone's edits, the merge is refused.
 */
export async function advanceBranch(git: Git, branch: string, expected: string, commit: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const worktrees = await listWorktrees(git);
  for (const { dir } of worktrees) {
    if (await isRebasing(dir, ref)) {
      throw refused(
        "target_busy",
        `${branch} is being rebased in ${dir}.`,
        "Finish or abort the rebase, then merge again.",
      );
    }
  }
  if ((await git.findCommit(ref)) !== expected) {
    throw refused("target_moved", `${branch} moved while the merge was being checked.`, "Merge again.");
  }

  const checkout = worktrees.find((worktree) => worktree.ref === ref);
  const { ok, stderr } = checkout
    ? await new Git(checkout.dir).try([
        "merge",
        "--ff-only",
        "--no-autostash",
        "--no-overwrite-ignore",
        "--no-squash",
        commit,
      ])
    : await git.try(["update-ref", "-m", "hearsay: merge", ref, commit, expected]);
  if (ok) return;
  const complaint = stderr.replace(/^(Please|Aborting|hint:).*\n?/gm, "").replace(/^(error|fatal): /gm, "");
  throw refused(
    "merge_refused",
    `${branch} was left as it was. ${lastLines(complaint, 12)}`,
    "Commit your edits or move them aside, then merge again.",
  );
}

async function listWorktrees(git: Git): Promise<Worktree[]> {
  const entries = (await git.run(["worktree", "list", "--porcelain"])).split("\n\n");
  return entries
    .filter((entry) => !/^(bare|prunable)/m.test(entry))
    .map((entry) => ({ dir: entry.match(/^worktree (.*)/m)?.[1] ?? git.dir, ref: entry.match(/^branch (.*)/m)?.[1] }));
}

/** During a rebase the branch looks free, but moving it would make the rebase fail at its end. */
async function isRebasing(dir: string, ref: string): Promise<boolean> {
  const gitDir = await new Git(dir).run(["rev-parse", "--git-dir"]);
  for (const folder of ["rebase-merge", "rebase-apply"]) {
    const name = await readFile(resolve(dir, gitDir, folder, "head-name"), "utf8").catch(() => "");
    if (name.trim() === ref) return true;
  }
  return false;
}
