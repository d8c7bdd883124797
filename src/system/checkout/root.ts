import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { CONFIG_FILE, DATA_FOLDER } from "../config-file.ts";
import { Git, splitOnNul } from "../git/git.ts";
import { findTarget } from "./branches.ts";
import { Revisions } from "./revisions.ts";
import { findWorkTree } from "./work-tree.ts";

const MARKERS = [CONFIG_FILE, DATA_FOLDER];

/** The nearest folder with a config, a store or a repository. Like git, a command works from any folder inside it. */
export function findNearestRoot(cwd: string): string {
  for (let dir = cwd; dir !== dirname(dir); dir = dirname(dir)) {
    if ([...MARKERS, ".git"].some((marker) => existsSync(join(dir, marker)))) return dir;
  }
  return cwd;
}

/** The same, but a subfolder does not become a project by what another branch has committed in it. */
export async function findRoot(cwd: string): Promise<string> {
  const dir = findNearestRoot(cwd);
  const top = findWorkTree(dir)?.top;
  return top === undefined || top === dir || (await hasOwnMarker(top, dir)) ? dir : findRoot(dirname(dir));
}

/** Whether one of the folder's markers is untracked, or on the target. */
async function hasOwnMarker(top: string, dir: string): Promise<boolean> {
  const git = new Git(top);
  for (const marker of MARKERS.filter((name) => existsSync(join(dir, name)))) {
    const path = relative(top, join(dir, marker));
    if ((await listTracked(git, path)).length === 0) return true;
    const target = await findTarget(new Revisions(git));
    if (target === "unknown") continue;
    if (!target || (await git.listFiles(target.commit, path)).length > 0) return true;
  }
  return false;
}

/** The index's files at or under these paths, in any case. */
export async function listTracked(git: Git, ...paths: string[]): Promise<string[]> {
  const patterns = paths.map((path) => `:(icase,literal)${path}`);
  return splitOnNul((await git.ask(["--no-literal-pathspecs", "ls-files", "-z", "--", ...patterns])) ?? "");
}
