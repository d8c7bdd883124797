import type { Config } from "../../core/config/config.ts";
import { isRemote } from "../../core/config/sources/index.ts";
import { blocked, type HearsayError } from "../../core/errors.ts";
import { CONFIG_FILE, DATA_FOLDER, parseConfig } from "../config-file.ts";
import { Git } from "../git/git.ts";
import {
  DEFAULT_TARGET,
  findAgreeing,
  findTarget,
  findTip,
  guessTarget,
  type Memory,
  namedTarget,
  revisionsOf,
  type Tip,
} from "./branches.ts";
import { type Drift, measureDrift } from "./drift.ts";
import {
  type CheckedOutFile,
  type EffectiveConfig,
  findCheckedOutFile,
  readEffectiveConfig,
} from "./effective-config.ts";
import { listTree, Revisions } from "./revisions.ts";
import { listTracked } from "./root.ts";
import { isMerging, type WorkTree } from "./work-tree.ts";

/** Asks the project's store. Undefined if there is none. */
export type Recall = (root: string) => Promise<Memory | undefined>;

export interface TargetSettings {
  config: Config;
  /** The branch that the settings start from, which the store is to remember. */
  settingsBranch?: string;
  /** That branch has a hearsay.yaml, even if the checkout has none. */
  isCommitted?: boolean;
  drift?: Drift | undefined;
  /** Why the store may not be used from this checkout. `prove` and `verify` go on without it. */
  checkoutFault?: HearsayError | undefined;
}

interface Project {
  root: string;
  tree: WorkTree;
  configFile: string;
  /** The config file, as errors name it. */
  name: string;
  recall: Recall;
}

type Source = Tip & EffectiveConfig & { isMirror?: boolean };

/** With the target checked out and called main, this is one call of git. */
export async function readTargetSettings(project: Project): Promise<TargetSettings & { isEdited: boolean }> {
  const { root, tree, configFile, name, recall } = project;
  const revisions = new Revisions(new Git(root));
  const merging = isMerging(tree);
  const [head, folder] = await revisions.read(
    "HEAD",
    "HEAD:./",
    `HEAD:./${CONFIG_FILE}`,
    ...revisionsOf(DEFAULT_TARGET),
  );
  const staged = merging ? await listTracked(revisions.git, CONFIG_FILE, DATA_FOLDER) : undefined;
  const tracked = staged?.map((path) => path.replace(/\/.*/s, "")) ?? (folder?.type === "tree" ? listTree(folder) : []);
  const file = await findCheckedOutFile(configFile, name, { revisions, isMerging: merging, tracked });

  const planted = await findPlantedData(revisions, tracked, merging);
  const memory = planted ? undefined : await recall(root);
  const found = await findTarget(revisions, memory);
  if (typeof found !== "object") {
    // A config that git does not track is the operator's own, wherever the target is.
    const fault = planted ?? (found === "unknown" && file.written !== undefined ? unknownTarget(memory) : undefined);
    return { config: parseConfig(name, (await file.onDisk()) ?? ""), isEdited: false, checkoutFault: fault };
  }

  const first = await readSource(revisions, file, found);
  const named = first.config.project.target;
  const next = named === first.branch ? undefined : await findSuccessor(revisions, first);
  const source = next ? await readSource(revisions, file, next) : first;
  const { config, commit, ignored, isEdited } = source;
  const target = config.project.target === source.branch ? undefined : await findTip(revisions, config.project.target);
  const drift =
    head &&
    (await measureDrift(revisions, {
      head: head.id,
      trusted: target ? [commit, target.commit] : [commit],
      isMerging: merging,
      target: source.branch,
      isMirror: source.isMirror ?? false,
      top: tree.top,
      ignored,
    }));
  // An uncommitted `project.target` lasts as long as the edit, unless there is no committed one to return to.
  const isForGood = !first.file || namedTarget(first.file) === named;
  const settingsBranch = isForGood ? source.branch : first.branch;
  return { config, settingsBranch, isCommitted: source.file !== undefined, drift, isEdited, checkoutFault: planted };
}

/** The settings as a branch has them. With a forge or a remote, that is the remote's branch as it was last fetched. */
async function readSource(revisions: Revisions, file: CheckedOutFile, tip: Tip): Promise<Source> {
  const local = { ...tip, ...(await readEffectiveConfig(revisions, file, tip)) };
  const mirror = isRemote(local.config.forge) ? await findTip(revisions, tip.branch, "mirror") : undefined;
  if (!mirror || mirror.commit === tip.commit) return local;
  const { forge } = local.config;
  const tracking = `refs/remotes/${(forge.kind === "git" && forge.remote) || "origin"}/${tip.branch}`;
  const { git } = revisions;
  // The operator has pushed or pulled since Hearsay fetched.
  if ((await git.isAncestor(mirror.commit, tip.commit)) && (await git.isAncestor(tip.commit, tracking))) return local;
  const remote = { ...mirror, ...(await readEffectiveConfig(revisions, file, mirror)) };
  // The commit that sets up the remote may not have been pushed yet.
  return isRemote(remote.config.forge) ? { ...remote, isMirror: true } : local;
}

/** The branch that takes over from one whose settings name another target. Until its config agrees, none does. */
async function findSuccessor(revisions: Revisions, { config, file }: Source): Promise<Tip | undefined> {
  const { target } = config.project;
  return (await findAgreeing(revisions, target)) ?? (file ? undefined : findTip(revisions, target));
}

/** Git writes a branch's files over ignored ones, so a branch can replace the store, and with it what it remembers. */
async function findPlantedData(
  revisions: Revisions,
  tracked: string[],
  merging: boolean,
): Promise<HearsayError | undefined> {
  const names = [...new Set(tracked)].filter((name) => name.normalize("NFKC").toLowerCase() === DATA_FOLDER);
  if (names.length === 0) return undefined;
  const { tip } = await guessTarget(revisions);
  const versions = [merging ? "--cached" : "HEAD", tip?.commit ?? ""];
  const compare = merging ? ["diff-index", "--quiet", ...versions] : ["diff-tree", "-r", "--quiet", ...versions];
  if (tip && (await revisions.git.try([...compare, "--", ...names])).ok) return undefined;
  return blocked(
    "store_from_branch",
    `The checkout has files committed under ${DATA_FOLDER}/, which git may have written over the store.`,
    `Check out the target, or commit \`git rm -r --cached ${DATA_FOLDER}\`. If hearsay.db was among them, \`hearsay restore\` a backup.`,
  );
}

function unknownTarget(memory: Memory | undefined): HearsayError {
  return blocked(
    "unknown_target",
    memory?.branch === undefined
      ? "Several branches name themselves as the target, which the settings come from."
      : `The settings come from the branch ${memory.branch}, which this repository no longer has.`,
    "Name the target with `hearsay init --target <branch>`.",
  );
}
