import type { Check } from "../../core/records/evidence.ts";
import { systemClock } from "../../system/clock.ts";
import { splitOnNul } from "../../system/git/git.ts";
import type { Place } from "../../system/git/workbench.ts";
import { digest } from "../../system/ids.ts";
import type { ProofContext } from "../context.ts";
import { type SetupStep, treeAt } from "../proof/detect.ts";
import { isLockfile } from "../runners/lockfiles.ts";
import { describeMachine } from "./machine.ts";
import { type SavedSetup, SavedSetups } from "./saved-setups.ts";
import { type SplitInstall, splitInstall } from "./split-install.ts";
import { runSteps } from "./steps.ts";
import { findVirtualenvs, listPythonFolders } from "./virtualenvs.ts";

/** These and lockfiles say which packages a project needs. A base that changes one gets package caches of its own. */
const MANIFEST =
  /(^|\/)(package\.json|go\.mod|(Cargo|pyproject|[\w.-]+\.versions)\.toml|setup\.(py|cfg)|pom\.xml|gradle-wrapper\.properties)$|\.gradle(\.kts)?$|requirements.*\.txt$/;

/** A checkout to set up. */
export interface Target {
  dir: string;
  /** What it holds, and the commit that its checks record. They differ when tests are grafted. */
  commit: string;
  revision: string;
  /** It holds a proof's base, with nothing of the patch. */
  isBase?: boolean;
  needsCopy?: boolean;
}

export interface RestOfSetup {
  done: Check[];
  /** What is still to run in the checkout. */
  steps: SetupStep[];
  /** Keeps the base's package caches for later proofs. Call it once the base's tests have added theirs. */
  savePackages?(): Promise<void>;
}

/**
 * Starts a checkout's set-up from a saved one. Installed packages are shared by all commits with the same manifests and
 * lockfile, because the install sees no other file. Any other set-up may build the source, so it runs in every checkout
 * and gets only the package caches and Python environments of a base.
 */
export async function startFromSaved(context: ProofContext, steps: SetupStep[], target: Target): Promise<RestOfSetup> {
  const { bench } = context;
  const { commit, revision, isBase, needsCopy = false } = target;
  const setups = new SavedSetups(context);
  const place = bench.separate(target.dir);
  const tree = await treeAt(bench.git, commit);

  const split = await splitInstall(tree, steps);
  if (split) {
    const { saved, done } = await install(context, setups, split, target);
    if (saved && (await setups.restore(saved, place, needsCopy))) return { done, steps: split.build };
    // An install may fail for want of the source, so it is tried again with it. More time would not help.
    if (done.at(-1)?.result === "unobserved") return { done, steps: [] };
  }

  const manifests = [...tree.paths].filter((path) => MANIFEST.test(path) || isLockfile(path));
  const pythonFolders = listPythonFolders(steps);
  const machine = pythonFolders.length > 0 && (await describeMachine(context, "python"));
  const key = digest([steps, machine, await identifyFiles(context, commit, manifests)]);
  const saved = await setups.find(key, commit);
  if (saved && (await setups.restore(saved, place, needsCopy))) return { done: [], steps };
  const seed = await setups.seed(place.home, commit);
  const savePackages = async (): Promise<void> => {
    const installed = await findVirtualenvs(place.dir, pythonFolders).catch(() => []);
    await setups.savePackages(place, { key, base: revision, installed }, seed);
  };
  return { done: [], steps, ...(isBase && { savePackages }) };
}

/** Finds the saved install of these inputs, or runs it in a checkout that has no other file. */
async function install(
  context: ProofContext,
  setups: SavedSetups,
  split: SplitInstall,
  { commit, revision, isBase }: Target,
): Promise<{ saved?: SavedSetup; done: Check[] }> {
  const [machine, files] = await Promise.all([
    describeMachine(context, "node"),
    identifyFiles(context, commit, split.inputs),
  ]);
  const key = digest([split.install.map(({ command, cwd }) => [command, cwd]), files, machine]);
  const found = await setups.find(key, commit);
  if (found) return { saved: found, done: found.label.checks.map((check) => ({ ...check, revision })) };

  const { place, listAdded } = await checkOutInputs(context, commit, split);
  const seed = await setups.seed(place.home, commit);
  const done = await runSteps(context, split.install, place.dir, revision);
  if (done.at(-1)?.result !== "pass") return { done };
  const checks = done.map((check) => ({ ...check, cached_at: systemClock().toISOString() }));
  const label = { key, base: isBase ? revision : undefined, installed: await listAdded(), checks };
  return { saved: await setups.saveInstall(place, label, seed), done };
}

async function checkOutInputs(
  { bench }: ProofContext,
  commit: string,
  { inputs, rewritten }: SplitInstall,
): Promise<{ place: Place; listAdded(): Promise<string[]> }> {
  const empty = await bench.git.run(["mktree"], { input: "" });
  const tree = await bench.writeFiles(await bench.overlay(empty, commit, inputs), rewritten);
  const dir = await bench.checkout(await bench.commit({ tree, parents: [], message: `Manifests of ${commit}` }));
  const git = bench.gitOver(dir);
  await git.run(["read-tree", tree]);
  const listAdded = async (): Promise<string[]> =>
    splitOnNul(await git.run(["ls-files", "-z", "--others", "--directory"]));
  return { place: bench.separate(dir), listAdded };
}

/** The mode, content id and path of each of `paths`. */
async function identifyFiles({ bench }: ProofContext, commit: string, paths: readonly string[]): Promise<string[]> {
  const wanted = new Set(paths);
  const entries = splitOnNul(await bench.git.run(["ls-tree", "-r", "-z", commit]));
  return entries.filter((entry) => wanted.has(entry.slice(entry.indexOf("\t") + 1)));
}
