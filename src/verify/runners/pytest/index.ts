import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../../../system/package-files.ts";
import { shellQuote } from "../../../system/process.ts";
import { expandCommand } from "../expand-command.ts";
import type { Runner, RunRequest, Tree } from "../runner.ts";
import { detectEnvironment } from "./environment.ts";
import { isTestModule, isTestPath } from "./paths.ts";
import { readReport } from "./report.ts";
import { setupChanges } from "./setup-changes.ts";

const PYTEST = /\bpy\.?test\b/;
const PYTHON_PROJECT = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "pytest.toml", "conftest.py"];
const OTHER_PROJECT = [
  "package.json",
  "go.mod",
  "Cargo.toml",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
  "CMakeLists.txt",
];
const LAUNCHERS = ["pytest", "python", "python3", "uv", "poetry"];

/** pytest, with a plugin that travels in the environment, so that it arrives through any script. */
export const pytestRunner: Runner = {
  name: "pytest",
  toolchain: "python",
  defaultCommand: "python3 -m pytest",
  detect,
  detectSetup: async (tree) => (await detectEnvironment(tree)).setup,
  isTestPath,
  setupChanges,
  prepare,
  parse: readReport,
};

async function detect(tree: Tree, configured?: string): Promise<string | undefined> {
  if (configured) {
    const text = await expandCommand(tree, configured);
    return PYTEST.test(text) && !/--tap\b/.test(text) ? configured : undefined;
  }
  const has = (names: string[]): boolean => names.some((name) => tree.paths.has(name));
  // Two of these three must hold: it has a Python manifest, it has Python tests, and it has no other language's
  // manifest.
  const signs = [has(PYTHON_PROJECT), [...tree.paths].some(isTestModule), !has(OTHER_PROJECT)];
  return signs.filter(Boolean).length >= 2 ? (await detectEnvironment(tree)).command : undefined;
}

async function prepare({ command, root, scratch, env, only, watched }: RunRequest): ReturnType<Runner["prepare"]> {
  const plugin = packageFile("runtime", "pytest");
  await writeFile(join(scratch, "settings.json"), JSON.stringify({ root, only, watched }));
  const shims = PYTEST.test(command) ? undefined : await writeShims(join(scratch, "bin"), plugin, env.PATH ?? "");
  return {
    // A command that sets the path itself would lose the plugin.
    command: command.replaceAll(/\bPYTHONPATH=(?=[^\s])/g, () => `PYTHONPATH=${shellQuote(plugin)}:`),
    env: {
      ...env,
      HEARSAY_RUN: scratch,
      PATH: [shims, env.PATH].filter(Boolean).join(":"),
      PYTHONPATH: [env.PYTHONPATH, plugin].filter(Boolean).join(":"),
      PYTEST_PLUGINS: ["hearsay_pytest", env.PYTEST_PLUGINS].filter(Boolean).join(","),
      PYTEST_CURRENT_TEST: undefined,
      // Python reuses cached bytecode when the source has the same size and was modified in the same second.
      PYTHONDONTWRITEBYTECODE: "1",
    },
  };
}

/** Programs that put the plugin back on the path, for scripts and recipes that set PYTHONPATH. */
async function writeShims(folder: string, plugin: string, path: string): Promise<string> {
  await mkdir(folder);
  for (const name of LAUNCHERS) {
    if (!path.split(":").some((each) => existsSync(join(each, name)))) continue;
    const script = `#!/bin/sh
PATH=$(printf %s "$PATH" | tr : '\\n' | grep -vxF ${shellQuote(folder)} | paste -sd: -)
PYTHONPATH=\${PYTHONPATH:+$PYTHONPATH:}${shellQuote(plugin)} exec ${name} "$@"
`;
    await writeFile(join(folder, name), script, { mode: 0o755 });
  }
  return folder;
}
