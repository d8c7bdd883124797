import { parse } from "smol-toml";
import { z } from "zod";
import { shellQuote } from "../../../system/process.ts";
import type { Tree } from "../runner.ts";

const Table = z.record(z.string(), z.unknown()).catch({});
const List = z.array(z.unknown()).catch([]);
const TEST_GROUP = /^(dev|tests?|testing)$/;
const REQUIREMENTS =
  /^((dev|tests?)[-_]requirements|(tests?\/)?requirements|requirements[-_./](base|dev|tests?|testing))\.txt$/;

export interface Environment {
  command: string;
  setup?: string;
}

/** A broken file counts as empty: the installer will report it better than detection can. */
export async function readPyproject(tree: Tree, path = "pyproject.toml"): Promise<unknown> {
  const text = await tree.read(path);
  try {
    return parse(text ?? "");
  } catch {
    return {};
  }
}

export function valueAt(document: unknown, path: string): unknown {
  return path.split(".").reduce((value, key) => Table.parse(value)[key], document);
}

/** How to install what the project declares, and to start pytest there. */
export async function detectEnvironment(tree: Tree): Promise<Environment> {
  const { setup, command } = await detectInstallation(tree);
  // The checkout's code has to be found even where nothing installs it, and before any other copy.
  const path = [...tree.paths].some((each) => /^src\/.*\.py$/.test(each)) ? "src:." : ".";
  return { setup, command: `PYTHONPATH=${path} ${command}` };
}

async function detectInstallation(tree: Tree): Promise<Environment> {
  const pyproject = await readPyproject(tree);
  const forTests = (path: string): string[] =>
    Object.keys(Table.parse(valueAt(pyproject, path))).filter((name) => TEST_GROUP.test(name));
  const [extras, groups] = [forTests("project.optional-dependencies"), forTests("dependency-groups")];

  if (tree.paths.has("uv.lock")) {
    const sync = ["uv sync --frozen", ...flags("--extra", extras), ...flags("--group", groups)].join(" ");
    const hasPytest = (await tree.read("uv.lock"))?.includes('name = "pytest"');
    return { setup: hasPytest ? sync : `${sync} && uv pip install pytest`, command: "uv run --no-sync pytest" };
  }
  if (tree.paths.has("poetry.lock") || valueAt(pyproject, "tool.poetry.dependencies")) {
    const chosen = [...flags("--extras", extras), ...flags("--with", [...groups, ...forTests("tool.poetry.group")])];
    return { setup: ["poetry install --no-interaction", ...chosen].join(" "), command: "poetry run pytest" };
  }

  const files = await requirementFiles(tree);
  const listed = groups.flatMap((group) => List.parse(valueAt(pyproject, `dependency-groups.${group}`)));
  const packages = listed.filter((entry) => typeof entry === "string");
  const legacy = `${await tree.read("setup.py")} ${await tree.read("setup.cfg")}`;
  const legacyExtras = legacy.includes("extras_require") ? ["test", "tests", "testing"] : [];
  const dependencies = List.parse(valueAt(pyproject, "project.dependencies"));
  const isPackage =
    dependencies.length + extras.length + legacyExtras.length > 0 || legacy.includes("install_requires");
  if (!isPackage && files.length + packages.length === 0) return { command: "pytest" };

  const chosen = [...extras, ...legacyExtras].join(",");
  const own = isPackage ? ["-e", chosen ? `.[${chosen}]` : "."] : [];
  const wanted = ["pytest", ...packages, ...own].map(shellQuote).concat(flags("-r", files)).join(" ");
  return { setup: `python3 -m venv .venv && .venv/bin/pip install ${wanted}`, command: ".venv/bin/pytest" };
}

function flags(flag: string, values: readonly string[]): string[] {
  return values.map((value) => `${flag} ${value}`);
}

async function requirementFiles(tree: Tree): Promise<string[]> {
  const files: string[] = [];
  for (const path of [...tree.paths].filter((each) => REQUIREMENTS.test(each))) {
    if (/^[ \t]{0,80}[^\s#]/m.test((await tree.read(path)) ?? "")) files.push(path);
  }
  return files;
}
