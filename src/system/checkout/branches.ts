import { Config } from "../../core/config/config.ts";
import { CONFIG_FILE, tryConfigKeys } from "../config-file.ts";
import type { GitObject, Revisions } from "./revisions.ts";

const NOT_IN_A_BRANCH_NAME = /[\s\p{Cc}~^:?*[\\]|\.\.|@\{/u;
export const DEFAULT_TARGET: string = Config.parse({}).project.target;
/** Where a branch is looked for, in this order. A clone in CI, or one whose local branch is deleted, has only a copy. */
const PLACES = { local: "refs/heads/", mirror: "refs/hearsay/heads/", origin: "refs/remotes/origin/" } as const;
type Place = keyof typeof PLACES;

/** A branch as one ref has it. */
export interface Tip {
  branch: string;
  commit: string;
  /** Its hearsay.yaml. */
  file: GitObject | undefined;
}

/** What `findTip` reads for a branch, for a caller that wants to ask git only once. */
export function revisionsOf(branch: string): string[] {
  if (NOT_IN_A_BRANCH_NAME.test(branch)) return [];
  return Object.values(PLACES).flatMap((prefix) => [`${prefix}${branch}`, `${prefix}${branch}:./${CONFIG_FILE}`]);
}

/** Without `only`, the first place that has the branch. */
export async function findTip(revisions: Revisions, branch: string, only?: Place): Promise<Tip | undefined> {
  const objects = await revisions.read(...revisionsOf(branch));
  for (const [index, place] of Object.keys(PLACES).entries()) {
    const [commit, file] = objects.slice(2 * index);
    if (commit && (only ?? place) === place) return { branch, commit: commit.id, file };
  }
  return undefined;
}

/** The target that a committed config names. Undefined if there is none, or it is broken. */
export function namedTarget(file: GitObject | undefined): string | undefined {
  const keys = file?.type === "blob" ? tryConfigKeys(file.content) : undefined;
  return keys && Config.shape.project.safeParse(keys.project).data?.target;
}

/** The branch under its present name: `git branch -m` leaves the old one in the reflog. */
async function findRemembered(revisions: Revisions, branch: string): Promise<Tip | undefined> {
  const local = await findTip(revisions, branch, "local");
  if (local) return local;
  const renaming = ["--fixed-strings", `--grep-reflog=Branch: renamed ${PLACES.local}${branch} to `];
  const entry = await revisions.git.ask(["log", "--walk-reflogs", "--branches", "-1", "--format=%gD", ...renaming]);
  const renamed = entry?.replace(/^refs\/heads\/|@\{.*\}$/g, "");
  return (renamed ? await findTip(revisions, renamed) : undefined) ?? findTip(revisions, branch);
}

/** Follows `project.target` from branch to branch, to one whose own config agrees that it is the target. */
export async function findAgreeing(revisions: Revisions, branch: string): Promise<Tip | undefined> {
  const visited = new Set<string>();
  for (let next: string | undefined = branch; next !== undefined && !visited.has(next); ) {
    visited.add(next);
    const tip = await findTip(revisions, next);
    next = namedTarget(tip?.file);
    if (next === tip?.branch) return tip;
  }
  return undefined;
}

async function findDefaultBranch(revisions: Revisions): Promise<Tip | undefined> {
  const originHead = `${PLACES.origin}HEAD`;
  const [hasOriginHead] = await revisions.read(originHead, ...revisionsOf(DEFAULT_TARGET));
  const named = hasOriginHead && (await revisions.git.ask(["symbolic-ref", "--quiet", originHead]));
  for (const branch of [named?.slice(PLACES.origin.length), DEFAULT_TARGET, "master"]) {
    const tip = branch && (await findTip(revisions, branch));
    if (tip) return tip;
  }
  return undefined;
}

async function listBranches(revisions: Revisions): Promise<Tip[]> {
  const refs = await revisions.git.run(["for-each-ref", "--format=%(refname)", PLACES.local, PLACES.origin]);
  const names = new Set(refs.split("\n").map((ref) => ref.replace(/^refs\/(heads|remotes\/origin)\//, "")));
  names.delete("HEAD");
  names.delete("");
  await revisions.read(...[...names].flatMap(revisionsOf));
  const tips = await Promise.all([...names].map((name) => findTip(revisions, name)));
  return tips.filter((tip) => tip !== undefined);
}

/** Of some branches, the one that the config named before they parted. */
async function findNamedBySharedHistory(revisions: Revisions, tips: Tip[]): Promise<Tip | undefined> {
  const shared = await revisions.git.ask(["merge-base", "--octopus", ...new Set(tips.map(({ commit }) => commit))]);
  const [file] = shared ? await revisions.read(`${shared}:./${CONFIG_FILE}`) : [];
  return tips.find(({ branch }) => branch === namedTarget(file));
}

interface Guess {
  /** A branch that no stranger can have put forward. */
  tip: Tip | undefined;
  /** The branches whose config names them, where nothing else vouches for any. */
  claimants: Tip[];
}

/**
 * The branch that holds the settings, without asking the store or the checkout. It is the repository's default branch
 * if that has a config. Otherwise a branch whose config names itself comes first, provided that origin has it too, or
 * that the history it shares with its rivals names it.
 */
export async function guessTarget(revisions: Revisions): Promise<Guess> {
  const byDefault = await findDefaultBranch(revisions);
  if (byDefault?.file) return { tip: byDefault, claimants: [] };
  const claimants = (await listBranches(revisions)).filter(({ branch, file }) => namedTarget(file) === branch);
  const [first, rival] = claimants;
  const vouchedFor = rival
    ? await findNamedBySharedHistory(revisions, claimants)
    : first && (await findTip(revisions, first.branch, "origin")) && first;
  return vouchedFor ? { tip: vouchedFor, claimants: [] } : { tip: byDefault, claimants };
}

export function currentBranch({ git }: Revisions): Promise<string | undefined> {
  return git.ask(["symbolic-ref", "--quiet", "HEAD"]).then((ref) => ref?.slice(PLACES.local.length));
}

/** What a store knows of its target. */
export interface Memory {
  /** Undefined in a new store, and in one from before Hearsay remembered it. */
  branch: string | undefined;
}

/** `unknown` means that some branch should be the target, but nothing says which. */
export async function findTarget(revisions: Revisions, memory?: Memory): Promise<Tip | "unknown" | undefined> {
  if (memory?.branch !== undefined)
    return (await findRemembered(revisions, memory.branch)) ?? (await guessTarget(revisions)).tip ?? "unknown";
  const { tip, claimants } = await guessTarget(revisions);
  // Whoever opens a project takes its only config for its own. `prove` in a repository without a store does not.
  if (claimants.length === 1 && (memory || !tip)) return claimants[0];
  if (tip) return tip;
  if (claimants.length > 0) return "unknown";
  const current = await currentBranch(revisions);
  return current === undefined ? undefined : findTip(revisions, current);
}
