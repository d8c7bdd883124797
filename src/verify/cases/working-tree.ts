import { createHash } from "node:crypto";
import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Git, splitOnNul } from "../../system/git/git.ts";

const MAX_HASHED_BYTES = 4 * 1024 * 1024;

async function listPaths(git: Git, ...args: string[]): Promise<string[]> {
  return splitOnNul(await git.run(args));
}

export function workingFiles(git: Git): Promise<string[]> {
  return listPaths(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard");
}

/** What differs from `commit` on disk: committed since, staged, edited or new. A rename gives both its paths. */
export async function changedSince(git: Git, commit: string): Promise<string[]> {
  const tracked = await listPaths(git, "diff", "-z", "--name-only", "--no-renames", "--relative", commit, "--");
  return [
    ...new Set([...tracked, ...(await listPaths(git, "ls-files", "-z", "--others", "--exclude-standard"))]),
  ].sort();
}

/** HEAD, with `+` and a digest of the uncommitted changes if there are any. */
export async function workingRevision(git: Git): Promise<string> {
  const head = await git.findCommit("HEAD");
  const changed = head ? await changedSince(git, head) : await workingFiles(git);
  if (head && changed.length === 0) return head;
  const hash = createHash("sha256");
  for (const path of changed) {
    const file = join(git.dir, path);
    const stats = await lstat(file).catch(() => undefined);
    const isSmall = stats?.isFile() && stats.size <= MAX_HASHED_BYTES;
    hash.update(`${path}\0`).update(isSmall ? await readFile(file) : `${stats?.size} ${stats?.mtimeMs}`);
  }
  return `${head ?? "uncommitted"}+${hash.digest("hex").slice(0, 8)}`;
}
