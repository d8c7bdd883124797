import { expandCommand } from "../expand-command.ts";
import type { Tree } from "../runner.ts";
import { type Command, parseCommands, unquote } from "./commands.ts";
import { C_FILE, isCMakeFile, isTestPath } from "./paths.ts";

/** Not `build`, which some projects keep files in. */
const BUILD_FOLDER = "cmake-build-tests";
const ENABLES_TESTING = /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\b)/im;
const OTHER_MANIFESTS = ["package.json", "pyproject.toml", "setup.py"];

export function testCommand(folder = ""): string {
  return `cmake --build ${BUILD_FOLDER} && ctest --test-dir ${BUILD_FOLDER}${folder}`;
}

export async function detect(tree: Tree, configured?: string): Promise<string | undefined> {
  if (configured) return /\bctest\b/.test(await expandCommand(tree, configured)) ? configured : undefined;
  if (!tree.paths.has("CMakeLists.txt")) return undefined;
  // A native module of another language is usually tested from there.
  const hasOwnTests = [...tree.paths].some((path) => C_FILE.test(path) && isTestPath(path));
  if (!hasOwnTests && OTHER_MANIFESTS.some((name) => tree.paths.has(name))) return undefined;
  for (const path of ["CMakeLists.txt", ...[...tree.paths].filter(isNearRoot)]) {
    if (!ENABLES_TESTING.test((await tree.read(path)) ?? "")) continue;
    // CTest sees only the tests at and below the folder that enables them.
    return testCommand(path.match(/^(\w+)\/CMakeLists\.txt$/)?.[1]?.replace(/^/, "/"));
  }
  return undefined;
}

function isNearRoot(path: string): boolean {
  return isCMakeFile(path) && /^((cmake|tests?|unittests?|src)\/)?[^/]+$/i.test(path);
}

/** Configuring is what downloads, so it is the set-up. Every other type of build compiles `assert` away. */
export async function detectSetup(tree: Tree): Promise<string> {
  const texts = await Promise.all([...tree.paths].filter(isNearRoot).map((path) => tree.read(path)));
  const root = parseCommands((await tree.read("CMakeLists.txt")) ?? "");
  const project = unquote(root.find(({ name }) => name === "project")?.args[0] ?? "");
  const options = new Set(["BUILD_TESTING", ...listTestOptions(parseCommands(texts.join("\n")), project)]);
  const flags = [...options].map((name) => `-D${name}=ON`).join(" ");
  return `cmake -S . -B ${BUILD_FOLDER} -DCMAKE_BUILD_TYPE=Debug ${flags}`;
}

/** Options such as FOO_BUILD_TESTS and ENABLE_FOO_TEST, but none for a special kind, such as FOO_FUZZ_TESTS. */
function listTestOptions(commands: readonly Command[], project: string): string[] {
  const letters = (text: string): string => text.toUpperCase().replaceAll(/[^A-Z\d]/g, "");
  return commands
    .flatMap(({ name, args }) => (name === "if" ? args : name.endsWith("option") ? args.slice(0, 1) : []))
    .map((arg) => arg.replace(/\$\{PROJECT_NAME\}/, project).replace(/^\$\{(\w+)\}$/, "$1"))
    .filter((option) => {
      const start = letters(option).match(/^(.*?)(UNIT)?TEST(S|ING)?$/)?.[1];
      if (start === undefined || !/^\w+$/.test(option) || /(^|_)(NO|SKIP|DISABLE)_/i.test(option)) return false;
      return /(BUILD|ENABLE|WITH)$/.test(start) || letters(project).includes(start.replace(/^(BUILD|ENABLE|WITH)/, ""));
    });
}
