import type { Config } from "../../../core/config/config.ts";
import { blocked, refused } from "../../../core/errors.ts";
import type { Forge } from "../../../core/ports/forge.ts";
import { lastLines } from "../../../core/text.ts";
import type { Git } from "../../../system/git/git.ts";
import { tagRef, targetRef } from "./refs.ts";

/** A forge, or the name of a git remote, which git reaches with the user's own credentials. */
type Remote = Forge | string;

const FETCH_FLAGS = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
export const PUSH_FLAGS: string[] = ["--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const UNATTENDED_CONFIG = [
  ["http.lowSpeedLimit", "1"],
  ["http.lowSpeedTime", "120"],
  ["core.hooksPath", "/dev/null"],
  ["fetch.pruneTags", "false"],
];

/** Brings the mirror of the remote's target and tags up to date. No branch, tag or file of the user's changes. */
export async function fetchMirror(git: Git, remote: Remote, config: Config, unshallow = false): Promise<void> {
  const flags = [...FETCH_FLAGS, "--prune", "--refmap=", ...(unshallow ? ["--unshallow"] : [])];
  const refs = [`+refs/heads/${config.project.target}:${targetRef(config)}`, `+refs/tags/*:${tagRef(config, "*")}`];
  const fetch = (): Promise<string> => runRemote(git, remote, ["fetch", ...flags], refs);
  // Of two fetches at once, one may find a ref locked or moved.
  await fetch().catch(fetch);
}

/** Brings one commit into the repository, such as a pull request's head. No ref points to it. */
export async function fetchCommit(git: Git, remote: Remote, commit: string): Promise<void> {
  if (!(await git.findCommit(commit))) await runRemote(git, remote, ["fetch", ...FETCH_FLAGS], [commit]);
}

export async function remoteHead(git: Git, remote: Remote, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const lines = (await runRemote(git, remote, ["ls-remote"], [ref])).split("\n");
  return lines.find((line) => line.endsWith(`\t${ref}`))?.split("\t")[0];
}

/** Sets `branch` to `commit`, provided that it is still at `expected`, or absent if nothing is expected. */
export async function pushBranch(
  git: Git,
  remote: Remote,
  { branch, commit, expected = "" }: { branch: string; commit: string; expected?: string | undefined },
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  await runRemote(git, remote, ["push", ...PUSH_FLAGS, `--force-with-lease=${ref}:${expected}`], [`${commit}:${ref}`]);
}

/** Moves a git remote's `branch` from `expected` forward to `commit`. */
export async function advanceRemote(
  git: Git,
  remote: string,
  move: { branch: string; commit: string; expected: string },
): Promise<void> {
  try {
    await pushBranch(git, remote, move);
  } catch (error) {
    const head = await remoteHead(git, remote, move.branch).catch(() => move.expected);
    // The push may have arrived although its answer did not.
    if (head === move.commit) return;
    if (head === move.expected) throw error;
    throw refused("target_moved", `${move.branch} moved while the merge was being checked.`, "Merge again.");
  }
}

export function runRemote(git: Git, remote: Remote, command: string[], refs: string[]): Promise<string> {
  return typeof remote === "string"
    ? runOnGitRemote(git, remote, command, refs)
    : runOnForge(git, remote, command, refs);
}

async function runOnGitRemote(git: Git, remote: string, command: string[], refs: string[]): Promise<string> {
  const settings = UNATTENDED_CONFIG.flatMap(([key, value]) => ["-c", `${key}=${value}`]);
  const { ok, stdout, stderr } = await git.try([...settings, ...command, remote, ...refs]);
  if (ok) return stdout.toString();
  throw blocked(
    "remote_failed",
    `git ${command[0]} failed for ${remote}: ${lastLines(stderr.replace(/:\/\/[^/\s]*@/g, "://"), 5)}`,
    `Check forge.remote and project.target, and that git can fetch from and push to ${remote} without a prompt.`,
  );
}

/** The token is in git's environment only, is sent to one address, and reaches no hook or credential helper. */
async function runOnForge(git: Git, forge: Forge, command: string[], refs: string[]): Promise<string> {
  const { url, authorization } = await forge.gitAccess();
  const settings = [
    // An empty value drops the headers that the user's config or a CI checkout has set.
    [`http.${url}.extraHeader`, ""],
    [`http.${url}.extraHeader`, `Authorization: ${authorization}`],
    [`http.${url}.followRedirects`, "false"],
    ["credential.helper", ""],
    ...UNATTENDED_CONFIG,
  ];
  const inherited = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const env: NodeJS.ProcessEnv = {
    GIT_ASKPASS: "",
    GIT_TRACE_REDACT: "1",
    GIT_TRACE2_CONFIG_PARAMS: "",
    GIT_CONFIG_COUNT: String(inherited + settings.length),
  };
  for (const [index, [key, value]] of settings.entries()) {
    env[`GIT_CONFIG_KEY_${inherited + index}`] = key;
    env[`GIT_CONFIG_VALUE_${inherited + index}`] = value;
  }
  const { ok, stdout, stderr } = await git.try([...command, url, ...refs], { env });
  if (ok) return stdout.toString();
  const complaint = stderr
    .replaceAll(authorization, "[redacted]")
    .replace(/could not read Username.*/, "the token was refused");
  throw blocked(
    "remote_failed",
    `git ${command[0]} failed for ${forge.repo}: ${lastLines(complaint, 5)}`,
    "Check forge.repo, project.target and the network, and that the token may write the repository's contents.",
  );
}
