import { posix } from "node:path";
import { findChangedScripts, listPrograms, readManifest, scriptsReached, splitWords } from "./npm.ts";
import type { PatchFiles, Tree } from "./runner.ts";

const INTERPRETER = /(^|\/)(python[\d.]*|perl|ruby|php|lua|sh|bash)$/;
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/**
 * Joins a command with the text of the package scripts, make recipes and script files that it runs, so that a tool can
 * be recognised behind `npm test` or `make check`.
 */
export async function expandCommand(tree: Tree, command: string): Promise<string> {
  const lines = [command, ...scriptsReached([command], await readManifest(tree)).values()];
  for (const line of [...lines]) lines.push(...(await listMakeRecipes(tree, line)));
  const scripts = lines.flatMap(listScriptFiles).filter((path) => tree.paths.has(path) && !MAKEFILES.includes(path));
  return [...lines, ...(await Promise.all(scripts.map((path) => tree.read(path))))].join("\n");
}

/** The changed paths that the commands run as scripts, in whatever language. */
export async function findChangedPrograms(patch: PatchFiles): Promise<string[]> {
  const { base, changed, commands } = patch;
  const recipes = await Promise.all(commands.map((command) => listMakeRecipes(base, command)));
  const programs = new Set([...commands, ...recipes.flat()].flatMap(listScriptFiles));
  const found = await findChangedScripts(patch);
  return changed.filter((path) => programs.has(path) || found.includes(path));
}

function listScriptFiles(line: string): string[] {
  return listPrograms(line, INTERPRETER).flatMap((word) => (word === "make" ? MAKEFILES : posix.normalize(word)));
}

/** The rules for the targets that a line makes, with their prerequisites and the variables that they use. */
async function listMakeRecipes(tree: Tree, line: string): Promise<string[]> {
  const wanted = new Set(splitWords(line));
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
