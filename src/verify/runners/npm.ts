import { posix } from "node:path";
import { z } from "zod";
import { parseJson } from "../../core/parse/json.ts";
import type { PatchFiles, Tree } from "./runner.ts";

const Names = z.record(z.string(), z.string()).catch({});
const Manifest = z.looseObject({ scripts: Names, dependencies: Names, devDependencies: Names });
export type Manifest = z.infer<typeof Manifest>;

const INSTALL_SCRIPTS = ["install", "prepare"];
const SCRIPT_RUNNER = /\b(npm|pnpm|yarn|bun|npm-run-all|run-s|run-p)\b|--run\b/;
const MANAGER_CONFIG =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*|\.pnpmfile\.[cm]js|bunfig\.toml)$/;
/** Words after which a path is a program or its settings, rather than something that it works on. */
const LOADS_NEXT =
  /^(node|tsx|sh|bash|source|-r|-c|--(require|file|setupFiles\w*|globalSetup|import|(experimental-)?loader|env-file|(experimental-)?config(-file)?|test-(reporter|global-setup)))$/;

export async function readManifest(tree: Tree, path = "package.json"): Promise<Manifest> {
  // A broken manifest counts as empty. The package manager will report it better than detection can.
  return Manifest.safeParse(parseJson((await tree.read(path)) ?? "")).data ?? Manifest.parse({});
}

/** The placeholder that `npm init` writes does not count. */
export function hasTestScript({ scripts }: Manifest): boolean {
  return scripts.test !== undefined && !scripts.test.includes("no test specified");
}

export function splitWords(line: string): string[] {
  return line.split(/[\s"';&|()=]+/).filter(Boolean);
}

/** The text of every script that the command lines lead to, by name. */
export function scriptsReached(lines: readonly string[], { scripts }: Manifest): Map<string, string> {
  const reached = new Map<string, string>();
  const pending = [...lines];
  for (const line of pending) {
    if (!SCRIPT_RUNNER.test(line)) continue;
    const called = splitWords(line).flatMap((word) => (/^(ci|i|install)$/.test(word) ? INSTALL_SCRIPTS : word));
    for (const [name, text] of Object.entries(scripts)) {
      if (reached.has(name) || !called.some((word) => startsScript(word, name))) continue;
      reached.set(name, text);
      pending.push(text);
    }
  }
  return reached;
}

function startsScript(word: string, name: string): boolean {
  if (word.endsWith(":*")) return name.startsWith(word.slice(0, -1));
  return [word, `pre${word}`, `post${word}`].includes(name);
}

/** The changed paths that alter what the commands do. Dependencies are the product's, and may change. */
export async function findChangedScripts({ base, head, changed, commands }: PatchFiles): Promise<string[]> {
  const lines = [...commands, ...scriptsReached(commands, await readManifest(base)).values()];
  const named = lines.flatMap((line) => listPrograms(line, LOADS_NEXT));
  const programs = new Set(
    named.flatMap((word) => (word === "make" ? "Makefile" : [word, `${word}.js`])).map(posix.normalize),
  );
  const found = changed.filter((path) => programs.has(path) || MANAGER_CONFIG.test(path));
  for (const path of changed.filter((each) => posix.basename(each) === "package.json" && base.paths.has(each))) {
    const before = scriptsReached(lines, await readManifest(base, path));
    const after = scriptsReached(lines, await readManifest(head, path));
    if ([...before.keys(), ...after.keys()].some((name) => before.get(name) !== after.get(name))) found.push(path);
  }
  return found;
}

/** The first word of each command in a line, and each word that follows one matching `loader`, such as `node`. */
export function listPrograms(line: string, loader: RegExp): string[] {
  return line
    .split(/[;&|]+/)
    .flatMap((command) => splitWords(command).filter((_, at, words) => at === 0 || loader.test(words[at - 1] ?? "")));
}
