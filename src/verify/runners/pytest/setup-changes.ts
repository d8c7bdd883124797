import { posix } from "node:path";
import { findChangedPrograms } from "../expand-command.ts";
import type { PatchFiles, Tree } from "../runner.ts";
import { isTestModule, isTestPath } from "./paths.ts";
import { readPyproject, valueAt } from "./pyproject.ts";

const RUNNER_CONFIG = /(^|\/)(\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|(site|user)customize\.py)$/;
/** What Python would import in place of the runner, or take for an installed plugin. */
const SHADOW = /^(src\/)?(_?pytest|pluggy|unittest|hearsay_\w+)(\.py$|\/)|\.(dist|egg)-info\/entry_points\.txt$/;
const PYPROJECT_SETTINGS = [
  "tool.pytest",
  "tool.tox",
  "tool.poe",
  "tool.pdm.scripts",
  "tool.hatch.envs",
  "tool.poetry.plugins.pytest11",
  "project.entry-points.pytest11",
];
const HOOK =
  /\bdef pytest_|\bpytest_\w+ ?[=:]|\bimport .{0,200}\bpytest_(runtest|collect|pyfunc|session|configure)|\bcollect_ignore|\bhookimpl\b|\bpluginmanager\b/;
/** An autouse fixture, or a statement that patches a module on import, affects tests that do not ask for it. */
const AFFECTS_EVERY_TEST =
  /\bautouse ?= ?(?!False)|^(\w+(\.\w+)+ ?=[^=]|setattr\(|sys\.modules\b|\S*patch\b.*\.start\()/;

export async function setupChanges(patch: PatchFiles): Promise<string[]> {
  const { base, head, changed, commands } = patch;
  const programs = await findChangedPrograms(patch);
  const named = commands.flatMap((command) => command.match(/(?<=(-c|--config-file)[ =])\S+/g) ?? []);
  const found: string[] = [];
  for (const path of changed) {
    const isSetup =
      RUNNER_CONFIG.test(path) ||
      named.map(posix.normalize).includes(path) ||
      (programs.includes(path) && !isTestModule(path)) ||
      (!base.paths.has(path) && (SHADOW.test(path) || shadowsHelper(path, base))) ||
      (await readPytestSettings(base, path)) !== (await readPytestSettings(head, path));
    if (isSetup) found.push(path);
  }
  return found;
}

/** Python prefers a package to a module of the same name. */
function shadowsHelper(path: string, base: Tree): boolean {
  return isTestPath(path) && base.paths.has(path.replace(/\/__init__\.py$/, ".py"));
}

/** The part of a file that steers pytest; empty when there is none. */
async function readPytestSettings(tree: Tree, path: string): Promise<string> {
  const name = posix.basename(path);
  if (name === "pyproject.toml") {
    const pyproject = await readPyproject(tree, path);
    return JSON.stringify(PYPROJECT_SETTINGS.map((key) => valueAt(pyproject, key)));
  }
  if (name === "setup.cfg") {
    const sections = ((await tree.read(path)) ?? "").split(/^(?=\[)/m).map((section) => section.trim());
    return sections.filter((section) => /^\[(tool:pytest|tox:|testenv)|pytest11/.test(section)).join("\n");
  }
  return name.endsWith(".py") && isTestPath(path) && !isTestModule(path)
    ? extractHooks((await tree.read(path)) ?? "")
    : "";
}

/** A module's hooks, and the statements that define the names they use. Ordinary fixtures beside them are free to change. */
function extractHooks(source: string): string {
  const code = source.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const statements: string[] = [];
  for (const [index, line] of code.entries()) {
    const continues = /^[\s)\]}]/.test(line) || code[index - 1]?.startsWith("@");
    statements.push(continues ? `${statements.pop()}\n${line}` : line);
  }
  const definitions = new Map(statements.map((text) => [text.match(/^(?:def |class )?(\w+) ?[(:=.]/)?.[1], text]));
  const reached = new Set(statements.filter((statement) => HOOK.test(statement) || AFFECTS_EVERY_TEST.test(statement)));
  for (const statement of reached) {
    for (const word of statement.split(/\W+/)) reached.add(definitions.get(word) ?? statement);
  }
  return [...reached].join("\n");
}
