import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import type { Wait } from "../../core/records/wait.ts";
import { listOf, oneLine, shortCommit } from "../../core/text.ts";
import { CONFIG_FILE } from "../config-file.ts";
import { splitOnNul } from "../git/git.ts";
import { isInside } from "../paths.ts";
import { currentBranch } from "./branches.ts";
import type { Revisions } from "./revisions.ts";

const MOST_KEYS = 8;
/** Text for people, which no command runs. */
const PROSE = /(^|\/)(readme|changelog|contributing|licen[cs]e)(\.(md|rst|txt))?$|^docs?\/.*\.(md|rst)$/i;

/** How a checkout differs from the target. Paths are absolute. */
export interface Drift {
  /** The checked-out branch, or else the commit. */
  checkout: string;
  /** In words: "main", or "the remote's main". */
  target: string;
  /** What would make the checkout the target's again. */
  cure: string;
  top: string;
  /** It holds commits that the target lacks, or a merge of some is under way. */
  hasOtherCommits: boolean;
  /** The files that those commits change. */
  foreign: string[];
  /** Every file that is not as the target has it, also because the checkout is behind. */
  differing: string[];
  /** The settings in the checkout's hearsay.yaml that are not in effect. */
  ignored: string[];
}

interface Comparison extends Pick<Drift, "top" | "ignored"> {
  /** The target's name. */
  target: string;
  /** The settings come from the remote's branch, which the local one is not level with. */
  isMirror: boolean;
  head: string;
  isMerging: boolean;
  /** The commit that the settings come from, and then the target's if that is another branch. */
  trusted: [string, ...string[]];
}

/** Undefined, without a call of git, when the target itself is checked out. */
export async function measureDrift(revisions: Revisions, comparison: Comparison): Promise<Drift | undefined> {
  const { head, trusted, isMerging, isMirror, target, top, ignored } = comparison;
  if (head === trusted[0] && !isMerging) return undefined;
  const { git } = revisions;
  const changedSince = async (commit: string): Promise<string[]> => {
    const [command, side] = isMerging ? ["diff-index", ["--cached", commit]] : ["diff-tree", ["-r", commit, head]];
    const names = await git.run([command, "-z", "--name-only", "--no-renames", ...side, "--"]);
    return splitOnNul(names).map((name) => join(top, name));
  };
  const [branch, base, differing] = await Promise.all([
    currentBranch(revisions),
    git.ask(["merge-base", head, ...trusted]),
    changedSince(trusted[0]),
  ]);
  const hasOtherCommits = isMerging || base !== head;
  // After a squash, a branch's change is the target's too.
  const own = new Set(hasOtherCommits ? (base ? await changedSince(base) : differing) : []);
  const foreign = differing.filter((path) => own.has(path));
  return {
    checkout: oneLine(branch ?? shortCommit(head), 80),
    target: isMirror ? `the remote's ${target}` : target,
    cure: findCure(comparison, branch, hasOtherCommits),
    top,
    hasOtherCommits,
    foreign,
    differing,
    ignored,
  };
}

function findCure({ isMerging, target }: Comparison, branch: string | undefined, isAhead: boolean): string {
  if (isMerging) return "Finish or abort the merge, rebase or cherry-pick.";
  if (branch !== target) return `Check out ${target}${isAhead ? `, or get these commits onto it` : ""}.`;
  return isAhead ? "Push them, or move them to another branch." : "Pull, to catch up.";
}

interface Place {
  root: string;
  drift?: Drift | undefined;
}

/** Case is ignored because the user's file system may ignore it. */
function someForeign({ root, drift }: Place, path: string, test: (file: string, path: string) => boolean): boolean {
  const wanted = resolve(root, path.replace(/^~(?=\/|$)/, homedir())).toLowerCase();
  return drift?.foreign.some((file) => test(file.toLowerCase(), wanted)) ?? false;
}

/** Whether commits that the target lacks put a file or link at the path, or in place of a folder on the way to it. */
export function isReplacedByOthers(place: Place, path: string): boolean {
  return someForeign(place, path, isInside);
}

/** Whether they do that, or change anything under the path. */
export function isChangedByOthers(place: Place, path: string): boolean {
  return someForeign(place, path, (file, wanted) => isInside(file, wanted) || isInside(wanted, file));
}

/**
 * Why a configured command may not start in the project's folder now, if so. Nothing shows which files a program will
 * load, so any of the other commits' files counts. In a checkout that is only behind, those that the command names do.
 */
export function whyCommandWaits({ drift }: Place, command: string): string | undefined {
  if (!drift) return undefined;
  const { top, foreign, differing } = drift;
  const words = command.split(/[\s"';&|<>()=]+/).map((word) => `/${word.replace(/^\.?\//, "")}`);
  const named = differing.find((path) => words.some((word) => path.endsWith(word)));
  const changed = named ?? foreign.find((path) => !PROSE.test(relative(top, path)));
  return changed && describeDifference(drift, relative(top, changed));
}

/** The same for a command that starts in a copy of the target, and so reaches the checkout only by a full path. */
export function whyCommandElsewhereWaits(place: Place, command: string | undefined): string | undefined {
  const expanded = command
    ?.replaceAll("~/", "$HOME/")
    .replace(/\$\{?(\w+)\}?/g, (whole, name: string) => process.env[name] ?? whole)
    .replace(/["'\\]/g, "");
  return place.drift && expanded?.includes(place.drift.top) ? whyCommandWaits(place, expanded) : undefined;
}

/** Why Hearsay may not act on these files or folders of the checkout now, if so. */
export function whyFilesWait(place: Place, paths: readonly string[]): string | undefined {
  const changed = paths.find((path) => isChangedByOthers(place, path));
  return place.drift && changed && describeDifference(place.drift, changed);
}

function describeDifference({ checkout, target, cure }: Drift, path: string): string {
  return `${oneLine(path, 80)} in the checkout (${checkout}) differs from ${target}. ${cure}`;
}

/** For a survey: what `subject`, such as "the reply command", waits for. Undefined without a reason. */
export function checkoutWait(subject: string, why: string | undefined): Wait | undefined {
  if (why === undefined) return undefined;
  return { kind: "follow_up", on: "the checkout", why: `${subject} waits: ${why}`, operation: "run", input: {} };
}

export interface DriftNotice {
  message: string;
  hint: string;
  /** The settings in the checkout's hearsay.yaml that are not in effect. */
  ignored: string[];
}

/** For `run`, `status` and `doctor`. A checkout that is only behind, and has the same settings, needs no word. */
export function describeDrift({ drift }: Pick<Place, "drift">): DriftNotice | undefined {
  if (!drift || (!drift.hasOtherCommits && drift.ignored.length === 0)) return undefined;
  const { checkout, target, hasOtherCommits, ignored } = drift;
  const state = hasOtherCommits ? `holds commits that ${target} lacks` : `has other settings than ${target}`;
  const message = `The checkout (${checkout}) ${state}. Settings come from ${target}, with your uncommitted edits.`;
  const retarget = ignored.includes("project.target") ? " To change the target: `hearsay init --target <branch>`." : "";
  return { message, hint: drift.cure + retarget, ignored };
}

/** For every command, since whoever commits a setting on their own branch expects it to count. */
export function describeIgnored(place: Place): string | undefined {
  const { drift } = place;
  if (!drift?.ignored.length || !isChangedByOthers(place, CONFIG_FILE)) return undefined;
  const { ignored, target } = drift;
  const shown = ignored.slice(0, MOST_KEYS).map((key) => oneLine(key, 40));
  const keys = listOf(ignored.length > shown.length ? [...shown, `${ignored.length - shown.length} more`] : shown);
  return `Not in effect until it is on ${target}: this checkout's ${keys}. Only uncommitted edits count here.`;
}
