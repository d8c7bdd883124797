import type { Config } from "../../../core/config/config.ts";
import type { Git } from "../../../system/git/git.ts";
import { findLandingCommit, findRevert, gitLines, listTagsContaining } from "./history.ts";
import { tagRef } from "./refs.ts";

const MOST_COMMITS_COMPARED = 500;
const MOST_PATHS = 200;
// Without context lines, a backport is recognised although the code around it differs.
const BARE_DIFF = ["diff-tree", "-r", "-p", "--unified=0", "--no-renames", "--full-index"];

/** A change that carries no trailer: all that `head` adds to its ancestor `base`. */
export interface Change {
  base: string;
  head: string;
  files: readonly string[];
}

/** The commits that make up the change, less merges and empty ones. */
function listOwnCommits(git: Git, { base, head }: Change): Promise<string[]> {
  return gitLines(git, ["rev-list", "--no-merges", "--full-history", `${base}..${head}`, "--", "."]);
}

/** The commit in `revision` that undoes the change, a part of it, or the merge that brought it in. */
export async function findRevertOfChange(git: Git, change: Change, revision: string): Promise<string | undefined> {
  const { head } = change;
  const [anyRevert] = await gitLines(git, [
    "rev-list",
    "-1",
    "--grep=This reverts commit",
    `${head}..${revision}`,
    "--",
  ]);
  if (!anyRevert) return undefined;
  const landing = (await findLandingCommit(git, head, revision)) ?? head;
  for (const commit of new Set([head, landing, ...(await listOwnCommits(git, change))])) {
    const revert = await findRevert(git, commit, revision);
    // A revert among the change's own commits is part of it.
    if (revert && !(await git.isAncestor(revert, head))) return revert;
  }
  return undefined;
}

/** The tags that have the change or a copy of it, whole or commit by commit, and have not reverted it. Oldest first. */
export async function listTagsWithChange(git: Git, change: Change, config: Config): Promise<string[]> {
  const { base, head } = change;
  const paths = change.files.slice(0, MOST_PATHS);
  const newest = [
    "rev-list",
    `--max-count=${MOST_COMMITS_COMPARED}`,
    "--full-history",
    `--glob=${tagRef(config, "*")}`,
  ];
  const released = await gitLines(git, [...newest, `^${base}`, "--", ...paths]);
  if (released.length === 0) return [];

  const parts = await listOwnCommits(git, change);
  const ids = await patchIds(git, [...new Set([...released, ...parts])], paths);
  const notes = await cherryPickNotes(git, released);
  const copiesOf = (commit: string, id: string | undefined): string[] =>
    released.filter((each) => each !== commit && (notes.get(each)?.includes(commit) || (id && ids.get(each) === id)));
  const wholeId = (await patchIds(git, [`${head} ${base}`], paths)).get(head);
  // In a range, a copy of the last commit is not a copy of the whole.
  const isOneCommit = (await git.findCommit(`${head}^`)) === base;
  const wholes = copiesOf(isOneCommit ? head : `${base}..${head}`, wholeId).filter((copy) => copy !== head);
  const partCopies = parts.map((part) => [part, ...copiesOf(part, ids.get(part))]);

  const tags: string[] = [];
  for (const tag of await listTagsContaining(git, [head, ...wholes, ...(partCopies[0] ?? [])], config)) {
    const ref = tagRef(config, tag);
    const hasOriginal = await git.isAncestor(head, ref);
    const revert = hasOriginal ? await findRevertOfChange(git, change, ref) : undefined;
    const isIntact = hasOriginal && !revert;
    if (
      isIntact ||
      (await hasUnreverted(git, ref, wholes, revert)) ||
      (await hasEveryPart(git, ref, partCopies, revert))
    )
      tags.push(tag);
  }
  return tags;
}

/** Each entry of `partCopies` is a commit of the change, followed by its copies. */
async function hasEveryPart(git: Git, ref: string, partCopies: string[][], revert?: string): Promise<boolean> {
  const reverts: Array<string | undefined> = [];
  for (const [part = ""] of revert ? partCopies : []) reverts.push(await findRevert(git, part, ref));
  // The revert of a merge undoes every part, and names none.
  const after = reverts.includes(revert) ? undefined : revert;
  for (const copies of partCopies) if (!(await hasUnreverted(git, ref, copies, after))) return false;
  return partCopies.length > 0;
}

/** Whether `ref` has one of `commits` unreverted, and newer than `after`. */
async function hasUnreverted(git: Git, ref: string, commits: string[], after: string | undefined): Promise<boolean> {
  for (const commit of commits) {
    if (!(await git.isAncestor(commit, ref)) || (after && !(await git.isAncestor(after, commit)))) continue;
    if (!(await findRevert(git, commit, ref))) return true;
  }
  return false;
}

/** Each entry is a commit, or a commit and the parent to compare it with. */
async function patchIds(git: Git, entries: string[], paths: string[]): Promise<Map<string, string>> {
  const input = await git.bytes([...BARE_DIFF, "--stdin", "--", ...paths], { input: `${entries.join("\n")}\n` });
  const pairs = (await git.run(["patch-id", "--stable"], { input })).matchAll(/^(\w+) (\w+)$/gm);
  return new Map([...pairs].map(([, id = "", commit = ""]) => [commit, id]));
}

/** The originals that `git cherry-pick -x` named in each commit's message. */
async function cherryPickNotes(git: Git, commits: string[]): Promise<Map<string, string[]>> {
  const notes = new Map<string, string[]>();
  for (const { commit, message } of await readMessages(git, ["--no-walk", ...commits])) {
    const originals = message.matchAll(/\(cherry picked from commit ([0-9a-f]{40,64})\)/g);
    notes.set(
      commit,
      [...originals].map(([, original = ""]) => original),
    );
  }
  return notes;
}

/** The commits that `git rev-list` selects, with their messages. */
export async function readMessages(git: Git, selection: string[]): Promise<Array<{ commit: string; message: string }>> {
  const output = await git.run(["rev-list", "--format=%B%x00", ...selection, "--"]);
  return output.split("\0").flatMap((entry) => {
    const [, commit, message = ""] = entry.match(/^\n?commit (\w+)\n(.*)/s) ?? [];
    return commit ? [{ commit, message }] : [];
  });
}
