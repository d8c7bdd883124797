import { shellQuote } from "../../../system/process.ts";
import type { Tree } from "../runner.ts";
import { listAt, readPyproject, valueAt } from "./pyproject.ts";
import { listTestGroups, readTestNeeds } from "./test-needs.ts";

/** Holds uv or Poetry. Under a name like `.venv…`, Poetry would take it for the project's and install in the wrong place. */
export const TOOL_VENV = ".tool-venv";

export interface Environment {
  command: string;
  setup?: string;
}

/** How to install what the project declares, and to start pytest there. */
export async function detectEnvironment(tree: Tree): Promise<Environment> {
  const setup = await detectInstallation(tree);
  // The checkout's code has to be found even where nothing installs it, and before any other copy.
  const path = [...tree.paths].some((each) => /^src\/.*\.py$/.test(each)) ? "src:." : ".";
  // Tests may start the project's own programs. And a set-up from the config may make no .venv.
  const pytest = setup ? 'PATH="$PWD/.venv/bin:$PATH" pytest' : "pytest";
  return { setup, command: `PYTHONPATH=${path} ${pytest}` };
}

async function detectInstallation(tree: Tree): Promise<string | undefined> {
  const pyproject = await readPyproject(tree);
  if (tree.paths.has("uv.lock")) return installWithUv(pyproject, (await tree.read("uv.lock")) ?? "");
  if (tree.paths.has("poetry.lock") || valueAt(pyproject, "tool.poetry.dependencies"))
    return installWithPoetry(pyproject);

  const { extras, packages, requirementFiles } = await readTestNeeds(tree, pyproject);
  const isPackage =
    tree.paths.has("setup.py") ||
    valueAt(pyproject, "build-system") !== undefined ||
    listAt(pyproject, "project.dependencies").length + extras.length > 0;
  if (!isPackage && requirementFiles.length + packages.length === 0) return undefined;
  const own = isPackage ? ["-e", extras.length > 0 ? `.[${extras.join(",")}]` : "."] : [];
  const wanted = [...["pytest", ...packages, ...own].map(shellQuote), ...flags("-r", requirementFiles)];
  return `python3 -m venv .venv && .venv/bin/pip install ${wanted.join(" ")}`;
}

function installWithUv(pyproject: unknown, lock: string): string {
  const python = valueAt(pyproject, "project.requires-python");
  const sync = [
    "uv sync --frozen",
    ...flags("--extra", listTestGroups(pyproject, "project.optional-dependencies")),
    ...flags("--group", listTestGroups(pyproject, "dependency-groups")),
    // For a pinned version, uv would download a Python although one that fits is installed.
    ...flags("--python", typeof python === "string" ? [python] : []),
  ].join(" ");
  return `${provide("uv")} && ${sync}${lock.includes('name = "pytest"') ? "" : " && uv pip install pytest"}`;
}

function installWithPoetry(pyproject: unknown): string {
  const extras = ["project.optional-dependencies", "tool.poetry.extras"].flatMap((at) => listTestGroups(pyproject, at));
  const groups = ["dependency-groups", "tool.poetry.group"].flatMap((at) => listTestGroups(pyproject, at));
  const install = ["poetry install --no-interaction", ...flags("--extras", extras), ...flags("--with", groups)];
  const addPytest = "{ [ -x .venv/bin/pytest ] || .venv/bin/pip install pytest; }";
  return `${provide("poetry")} && export POETRY_VIRTUALENVS_CREATE=true && ${install.join(" ")} && ${addPytest}`;
}

/**
 * Shell that installs a tool into the checkout, unless the machine has it. Git ignores the folder, so that it never
 * becomes part of a worker's patch. The user's active environment is hidden, or the tool would install there.
 */
function provide(tool: "uv" | "poetry"): string {
  const install = [
    `python3 -m venv ${TOOL_VENV}`,
    `echo '*' >${TOOL_VENV}/.gitignore`,
    `${TOOL_VENV}/bin/pip install -q ${tool}`,
    `${tool}() { ${TOOL_VENV}/bin/${tool} "$@"; }`,
  ].join(" && ");
  return `{ command -v ${tool} >/dev/null || { ${install}; }; } && unset VIRTUAL_ENV CONDA_PREFIX`;
}

function flags(flag: string, values: readonly string[]): string[] {
  return values.map((value) => `${flag} ${shellQuote(value)}`);
}
