import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { blocked } from "../../core/errors.ts";

/** What git leaves in its folder while a merge, squash, cherry-pick, revert, rebase or `am` is not committed. */
const UNFINISHED = ["MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply"];
/** Git moves HEAD a few milliseconds after it has written the index. */
const SETTLE_MS = 150;
const PATIENCE_MS = 5000;

export interface WorkTree {
  top: string;
  gitDir: string;
}

/** The git work tree that holds `dir`. Every command asks, so it starts no process. */
export function findWorkTree(dir: string): WorkTree | undefined {
  const marker = join(dir, ".git");
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return dir === dirname(dir) ? undefined : findWorkTree(dirname(dir));
  const linked = stats.isFile() ? readFileSync(marker, "utf8").match(/^gitdir: (.*)/)?.[1] : undefined;
  return { top: dir, gitDir: resolve(dir, linked ?? ".git") };
}

/** While it is, the staged changes are another commit's and not the operator's. */
export function isMerging({ gitDir }: WorkTree): boolean {
  return UNFINISHED.some((name) => existsSync(join(gitDir, name)));
}

function modifiedAt(path: string): number | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
}

/** Whether git may have written a file at `writtenAt`, in a checkout or merge that had not ended by `since`. */
function mayBeGitsWork({ gitDir }: WorkTree, writtenAt: number | undefined, since: number): boolean {
  const [lock, index] = [modifiedAt(join(gitDir, "index.lock")), modifiedAt(join(gitDir, "index"))];
  if (lock !== undefined && lock <= (writtenAt ?? lock)) return true;
  const isRecent = (at: number): boolean => at > since - SETTLE_MS && at < Date.now() + SETTLE_MS;
  return [lock, index].some((at) => at !== undefined && isRecent(at) && (writtenAt ?? at) <= at);
}

/**
 * Git writes a branch's files before it moves HEAD, and in between they look like uncommitted edits. So a reading that
 * finds `file` edited is repeated until git cannot have been the writer.
 */
export async function readWhenSettled<Reading extends { isEdited: boolean }>(
  tree: WorkTree,
  file: string,
  read: () => Promise<Reading>,
): Promise<Reading> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(SETTLE_MS / 3)) {
    const [since, writtenAt] = [Date.now(), modifiedAt(file)];
    const head = join(tree.gitDir, "HEAD");
    const movedAt = modifiedAt(head);
    const reading = await read();
    // A reading that spans a checkout may mix two branches, whether or not it finds the file edited.
    if (modifiedAt(head) !== movedAt || modifiedAt(file) !== writtenAt) continue;
    if (!reading.isEdited || !mayBeGitsWork(tree, writtenAt, since)) return reading;
  }
  throw blocked(
    "checkout_busy",
    `Git is changing the files in ${tree.top}, so the settings cannot be read.`,
    `Try again when it has finished. If no git is running, remove ${join(tree.gitDir, "index.lock")}.`,
  );
}
