import type { Tree } from "../runner.ts";
import { keysAt, listAt, valueAt } from "./pyproject.ts";

const TEST_GROUP = /^(dev(elop(ment)?)?|tests?|testing|pytest|unit-?tests?)$/;
const REQUIREMENTS =
  /^((dev|tests?)[-_]requirements|(tests?\/)?requirements|requirements[-_./](base|dev|tests?|testing))\.txt$/;
/** Where Hatch, PDM, uv and tox list packages for the tests. */
const TOOL_LISTS = [
  "tool.hatch.envs.default.dependencies",
  "tool.hatch.envs.test.dependencies",
  "tool.hatch.envs.hatch-test.dependencies",
  "tool.hatch.envs.hatch-test.extra-dependencies",
  "tool.pdm.dev-dependencies.test",
  "tool.pdm.dev-dependencies.dev",
  "tool.uv.dev-dependencies",
  "tool.tox.env_run_base.deps",
];
/** A name with its extras, versions and marker. It leaves out options, links, and tox's conditions and variables. */
const PLAIN_REQUIREMENT = /^\w[^:{}@/]*$/;

/** What a project says that its tests need, in whichever of Python's many places. */
export interface TestNeeds {
  extras: string[];
  packages: string[];
  requirementFiles: string[];
}

export function listTestGroups(pyproject: unknown, table: string): string[] {
  return keysAt(pyproject, table).filter((name) => TEST_GROUP.test(name));
}

export async function readTestNeeds(tree: Tree, pyproject: unknown): Promise<TestNeeds> {
  const tox = (await tree.read("tox.ini")) ?? "";
  const legacy = `${await tree.read("setup.py")} ${await tree.read("setup.cfg")}`;
  const extras = [
    ...listTestGroups(pyproject, "project.optional-dependencies"),
    ...(legacy.includes("extras_require") ? ["test", "tests", "testing"] : []),
    ...readToxSetting(tox, "extras").flatMap((line) => line.split(/\s*,\s*/)),
  ].filter((name) => /^[\w.-]+$/.test(name));
  const packages = [
    ...listGroupPackages(pyproject),
    ...TOOL_LISTS.flatMap((path) => listAt(pyproject, path)),
    ...readToxSetting(tox, "deps"),
  ].filter((entry): entry is string => typeof entry === "string" && PLAIN_REQUIREMENT.test(entry));
  return { extras: [...new Set(extras)], packages: [...new Set(packages)], requirementFiles: await listFiles(tree) };
}

function listGroupPackages(pyproject: unknown): unknown[] {
  const groups = new Set<unknown>(listTestGroups(pyproject, "dependency-groups"));
  const entries: unknown[] = [];
  for (const group of groups) {
    for (const entry of listAt(pyproject, `dependency-groups.${group}`)) {
      if (typeof entry === "string") entries.push(entry);
      else groups.add(valueAt(entry, "include-group"));
    }
  }
  return entries;
}

/** The lines of one key of `[testenv]`, without comments. */
function readToxSetting(ini: string, key: "deps" | "extras"): string[] {
  const section = ini.split(/^(?=\[)/m).find((text) => text.startsWith("[testenv]")) ?? "";
  const setting = section.split(/\n(?=[^\s#;])/).find((text) => text.split("=")[0]?.trim() === key) ?? "";
  const lines = setting.slice(setting.indexOf("=") + 1).split("\n");
  return lines.map((line) => line.replace(/#.*/, "").trim());
}

async function listFiles(tree: Tree): Promise<string[]> {
  const files: string[] = [];
  for (const path of [...tree.paths].filter((each) => REQUIREMENTS.test(each))) {
    if (/^[ \t]{0,80}[^\s#]/m.test((await tree.read(path)) ?? "")) files.push(path);
  }
  return files;
}
