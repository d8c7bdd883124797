import { advanceBranch } from "../../adapters/forges/git/advance-branch.ts";
import { gitRemoteName } from "../../adapters/forges/git/refs.ts";
import { advanceRemote, fetchCommit, fetchMirror, pushBranch, remoteHead } from "../../adapters/forges/git/remote.ts";
import { createForge } from "../../adapters/forges/index.ts";
import { realSurroundings } from "../../adapters/sources/configured.ts";
import { refused } from "../../core/errors.ts";
import type { Forge } from "../../core/ports/forge.ts";
import type { Project } from "../project.ts";
import { type Act, passDoor } from "./door.ts";

/** The project's forge. Each method that writes passes the door first. */
export interface ProjectForge extends Forge {
  branchHead(branch: string): Promise<string | undefined>;
  fetchCommit(commit: string): Promise<void>;
  /** Sets `branch` to `commit`, provided that it is still at `expected`, or absent if nothing is expected. */
  pushBranch(move: { branch: string; commit: string; expected?: string }): Promise<void>;
}

/** Undefined for `git`. A commit status passes the door as `statusAct`. */
export function openForge(project: Project, statusAct: Act = "publish"): ProjectForge | undefined {
  const forge = createForge(project, realSurroundings(project.root, project.signal));
  if (!forge) return undefined;
  const through = <Result>(act: Act, write: () => Promise<Result>): Promise<Result> =>
    passDoor(project, act).then(write);
  return {
    ...forge,
    contributions: {
      ...forge.contributions,
      setStatus: (commit, status) => through(statusAct, () => forge.contributions.setStatus(commit, status)),
    },
    fetchCommit: (commit) => fetchCommit(project.git, forge, commit),
    branchHead: (branch) => remoteHead(project.git, forge, branch),
    pushBranch: (move) => through("publish", () => pushBranch(project.git, forge, move)),
    openPull: (branch, text) => through("publish", () => forge.openPull(branch, text)),
    editPull: (number, changes) => through("publish", () => forge.editPull(number, changes)),
    mergePull: (pull, message) => through("merge", () => forge.mergePull(pull, message)),
  };
}

/** Fetches the remote's target and tags, if there is one. It calls the network, so it is not for a survey. */
export async function fetchTarget(project: Project): Promise<void> {
  const { git, config, store } = project;
  const remote = openForge(project) ?? gitRemoteName(config);
  if (!remote) return;
  // A job's clone may be cut off above the commit that an earlier job made a patch on.
  const unshallow = store.ref && (await git.ask(["rev-parse", "--is-shallow-repository"])) === "true";
  await fetchMirror(git, remote, config, unshallow);
}

/** Without a forge: moves the target from `expected` forward to `commit`, here or on the configured git remote. */
export async function advanceTarget(
  project: Project,
  act: "merge" | "revert",
  expected: string,
  commit: string,
): Promise<void> {
  const { git, config } = project;
  const remote = gitRemoteName(config);
  if (!remote && project.store.ref) {
    throw refused(
      "no_forge",
      "The records are shared through a ref, but this would change only one clone, which a job throws away.",
      "Set `forge` to this GitHub or Gitea repository.",
    );
  }
  await passDoor(project, act);
  if (!remote) return advanceBranch(git, config.project.target, expected, commit);
  await advanceRemote(git, remote, { branch: config.project.target, expected, commit });
  await fetchTarget(project);
}
