import {
  citesBug,
  isFixBranch,
  parseMergeMessage,
  parsePullNumber,
  parseRevertClaim,
  type RevertClaim,
  saysFix,
  saysOtherType,
  saysRealFix,
  saysTrivial,
} from "../../../core/commit-messages.ts";
import type { Git } from "../../../system/git/git.ts";
import type { Range } from "./range.ts";
import { decodeRecord, splitRecords } from "./split.ts";

const RECENT_DAYS = 14;
export const RECENT_CHANGES = 1000;
const RECENT_SECONDS = RECENT_DAYS * 24 * 60 * 60;
const MESSAGE_LIMIT = 16 * 1024;
const SUBJECT_LIMIT = 300;
/** A merged branch with no title counts as a fix by its first commit only if it has at most five commits. */
const FIX_BRANCH_COMMITS = 5;
const LAST_SECOND = Date.UTC(9999, 11, 31) / 1000;

export interface Commit {
  id: string;
  parents: string[];
  /** When it was committed, in seconds. */
  time: number;
  subject: string;
  /** The subject, or for a merge the title of its pull request. Empty when a merge has none. */
  title: string;
  branch: string;
  citesBug: boolean;
  pull?: string;
  reverts?: RevertClaim;
}

/**
 * One first-parent commit of the target branch: a plain commit, or a merge with the commits that it brought. A branch
 * that was rebased onto the target is therefore one change for each of its commits.
 */
export interface Change extends Commit {
  /** Its index among the changes that were read, oldest first. */
  position: number;
  /** Oldest first. */
  merged: Commit[];
  /** False for a change before the range, which is read only so that a fix or a revert of it can be recognised. */
  isInRange: boolean;
}

/** The changes of the range, oldest first. They are preceded by those of the 14 days before it, 1,000 at most. */
export async function readChanges(git: Git, { from, to }: Range, signal?: AbortSignal): Promise<Change[]> {
  const inRange = await firstParents(git, from ? [to, `^${from}`] : [to]);
  const oldest = inRange.at(-1);
  if (!oldest) return [];
  const earliest = inRange.reduce((least, { time }) => Math.min(least, time), oldest.time);
  const before = from ? await firstParents(git, ["--skip=1", `--max-count=${RECENT_CHANGES}`, oldest.id]) : [];
  const recent = before.slice(0, before.findLastIndex(({ time }) => earliest - time <= RECENT_SECONDS) + 1);
  const line = [...inRange, ...recent].reverse();
  const boundary = line[0]?.parent;
  const unclaimed = await readCommits(git, boundary ? [to, `^${boundary}`] : [to], signal);
  return line.flatMap(({ id }, position) => {
    const [commit, ...merged] = takeWithAncestors(unclaimed, id);
    return commit ? { ...commit, position, merged: merged.reverse(), isInRange: position >= recent.length } : [];
  });
}

export function isRecent(earlier: Change, later: Change): boolean {
  return later.position - earlier.position <= RECENT_CHANGES && later.time - earlier.time <= RECENT_SECONDS;
}

/** Whether the change's title, branch or commits say that it fixes behaviour, and not a typo or the build. */
export function isFix({ title, branch, merged, parents, citesBug: isCited }: Change): boolean {
  if (parents.length === 0) return false;
  if (saysFix(title) || saysOtherType(title) || saysTrivial(title)) return saysRealFix(title);
  if (isCited) return true;
  const work = merged.filter((commit) => commit.parents.length === 1).map(({ subject }) => subject);
  if (isFixBranch(branch)) return !saysTrivial(branch.replace(/[/_-]/g, " ")) && !work.every(saysTrivial);
  const main = work.filter((subject) => !/^(?:tests?|docs?|chore|style)\b|^(?:add|write) .*\btests?\b/i.test(subject));
  if (!saysRealFix(main[0] ?? "")) return false;
  return main.every(saysFix) || (title === "" && main.length <= FIX_BRANCH_COMMITS && !main.some(saysOtherType));
}

async function firstParents(git: Git, args: string[]): Promise<Array<{ id: string; time: number; parent?: string }>> {
  const output = await git.run(["rev-list", "--first-parent", "--timestamp", "--parents", ...args, "--"]);
  return (output ? output.split("\n") : []).map((line) => {
    const [time, id = "", parent] = line.split(" ");
    return { id, time: Number(time), parent };
  });
}

async function readCommits(git: Git, revisions: string[], signal?: AbortSignal): Promise<Map<string, Commit>> {
  const args = ["rev-list", "--encoding=UTF-8", "--format=%P%n%ct%n%B%x00", ...revisions, "--"];
  const commits = new Map<string, Commit>();
  for await (const records of splitRecords(git.stream(args, { signal }), "\0", MESSAGE_LIMIT)) {
    for (const commit of records.map(parseCommit)) commits.set(commit.id, commit);
  }
  return commits;
}

function parseCommit(record: string): Commit {
  const [header = "", parentLine = "", seconds, firstLine = "", ...rest] = record.trimStart().split("\n");
  const parents = parentLine ? decodeRecord(parentLine).split(" ") : [];
  const subject = decodeRecord(firstLine.slice(0, SUBJECT_LIMIT)).trim();
  const body = decodeRecord(rest.join("\n"));
  const details = parents.length > 1 ? parseMergeMessage(subject, body) : undefined;
  const title = details?.title.slice(0, SUBJECT_LIMIT).trim() ?? subject;
  return {
    id: decodeRecord(header.slice("commit ".length)),
    parents,
    time: Math.min(Number(seconds) || 0, LAST_SECOND),
    subject,
    title,
    branch: details?.branch ?? "",
    citesBug: title !== "" && citesBug(title, body),
    pull: parsePullNumber(subject, body),
    reverts: parseRevertClaim(title, body),
  };
}

/** Removes from `unclaimed`, and returns, a commit and those of its ancestors that no earlier change has taken. */
function takeWithAncestors(unclaimed: Map<string, Commit>, tip: string): Commit[] {
  const claimed: Commit[] = [];
  const waiting = [tip];
  for (const id of waiting) {
    const commit = unclaimed.get(id);
    if (!commit) continue;
    unclaimed.delete(id);
    claimed.push(commit);
    waiting.push(...commit.parents);
  }
  return claimed;
}
