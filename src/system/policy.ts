import { isAbsolute, posix, relative } from "node:path";
import type { Checks, Config } from "../core/config/config.ts";
import { shortCommit } from "../core/text.ts";
import type { Git } from "./git/git.ts";
import { digest } from "./ids.ts";
import { CONFIG_FILE, DATA_FOLDER, parseConfig, type Settings } from "./settings.ts";

export const POLICY_FOLDER = "hearsay";
/** Where a set-up puts programs in a checkout. They come first on PATH, so a patch may not bring any. */
export const TOOLS_FOLDER = ".hearsay-tools";

/** The rules by which a patch is judged. */
export interface Policy {
  checks: Checks;
  /** Files and folders that a patch may not change. */
  protectedPaths: string[];
  /** Changes when the checks or anything under `hearsay/` does. */
  digest: string;
}

/**
 * Reads the policy at `commit`, which is a patch's base and never the patch. If no config is committed there, the one
 * on disk is used, unless `patchHead` adds that file: then the defaults are, so that a patch cannot bring its own
 * rules.
 */
export async function readPolicy(git: Git, settings: Settings, commit: string, patchHead?: string): Promise<Policy> {
  const configPath = relative(settings.root, settings.configFile);
  const committed = await git.readFile(commit, configPath);
  let config = settings.config;
  if (committed !== undefined) config = parseConfig(`${configPath} at ${shortCommit(commit)}`, committed);
  else if (patchHead && (await git.readFile(patchHead, configPath)) !== undefined) config = parseConfig(configPath, "");

  const commandFiles = await findFilesInCommands(
    git,
    commit,
    [config, settings.config].flatMap(commandLines),
    settings.root,
  );
  const folder = await git.ask(["rev-parse", "--verify", "--quiet", `${commit}:${POLICY_FOLDER}`]);
  return {
    checks: config.checks,
    protectedPaths: [...new Set([CONFIG_FILE, configPath, POLICY_FOLDER, DATA_FOLDER, TOOLS_FOLDER, ...commandFiles])],
    digest: digest([config.checks, folder]),
  };
}

export function isProtected({ protectedPaths }: Policy, path: string): boolean {
  // Case is ignored because the user's file system may ignore it.
  const wanted = `${path}/`.toLowerCase();
  return protectedPaths.some((entry) => wanted.startsWith(`${entry.toLowerCase()}/`));
}

function commandLines({ agents, replies, release, sources }: Config): string[] {
  const agentLines = Object.values(agents).map((agent) => (agent && "run" in agent ? agent.run : undefined));
  const sourceLines = sources.map((source) => (source.kind === "command" ? source.run : undefined));
  return [...agentLines, ...sourceLines, replies.command, release.install].filter((line) => line !== undefined);
}

/** The words that name a file: one that the commit has, or one with an extension, which a patch could add. */
async function findFilesInCommands(git: Git, commit: string, lines: string[], root: string): Promise<string[]> {
  const words = lines
    .flatMap((line) => [...line.matchAll(/"([^"]*)"|'([^']*)'|([^\s"';&|<>()=]+)/g)])
    .flatMap(([, ...forms]) =>
      forms.filter((form) => form !== undefined).flatMap((form) => [form, ...form.split(/[\s;&|<>()=]+/)]),
    )
    .map((word) => posix.normalize(isAbsolute(word) ? relative(root, word) : word))
    .filter((word) => !/^(\.\.(\/|$)|\.\/?$|[-/])/.test(word));
  if (words.length === 0) return [];
  const tracked = new Set(await git.listFiles(commit, ...words));
  return words.filter((word) => tracked.has(word) || /\.\w+$/.test(word));
}
