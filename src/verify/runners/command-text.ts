import { posix } from "node:path";
import { readManifest, scriptChanges, scriptsReached, wordsOf } from "./npm.ts";
import type { Tree } from "./runner.ts";

const INTERPRETER = /(^|\/)(python[\d.]*|perl|ruby|php|lua|sh|bash)$/;
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/** A command with the package scripts, make recipes and script files that it leads to. Good for spotting a tool. */
export async function commandText(tree: Tree, command: string): Promise<string> {
  const lines = [command, ...scriptsReached([command], await readManifest(tree)).values()];
  for (const line of [...lines]) lines.push(...(await recipesOf(tree, line)));
  const scripts = lines.flatMap(scriptsOf).filter((path) => tree.paths.has(path) && !MAKEFILES.includes(path));
  return [...lines, ...(await Promise.all(scripts.map((path) => tree.read(path))))].join("\n");
}

/** The changed paths that the commands run as scripts, in whatever language. */
export async function programChanges(
  base: Tree,
  head: Tree,
  changed: readonly string[],
  commands: readonly string[],
): Promise<string[]> {
  const recipes = await Promise.all(commands.map((command) => recipesOf(base, command)));
  const programs = new Set([...commands, ...recipes.flat()].flatMap(scriptsOf));
  const found = await scriptChanges(base, head, changed, commands);
  return changed.filter((path) => programs.has(path) || found.includes(path));
}

function scriptsOf(line: string): string[] {
  return line.split(/[;&|]+/).flatMap((command) => {
    const words = wordsOf(command);
    const named = words.filter((_, index) => index === 0 || INTERPRETER.test(words[index - 1] ?? ""));
    return named.flatMap((word) => (word === "make" ? MAKEFILES : posix.normalize(word)));
  });
}

/** The rules for the targets that a line makes, with their prerequisites and the variables that they use. */
async function recipesOf(tree: Tree, line: string): Promise<string[]> {
  const wanted = new Set(wordsOf(line));
  const makefile = MAKEFILES.find((name) => tree.paths.has(name));
  if (!makefile || !wanted.has("make")) return [];
  const rules = ((await tree.read(makefile)) ?? "").split(/\n(?=[^\s#])/);
  const reached = new Set<string>();
  for (const word of wanted) {
    for (const rule of rules.filter((each) => each.match(/^[\w./-]+/)?.[0] === word)) {
      reached.add(rule);
      for (const next of rule.split(/[^\w./-]+/)) wanted.add(next);
    }
  }
  return [...reached].flatMap((rule) => rule.split(/\n\s*@?/));
}
