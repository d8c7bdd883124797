import { posix } from "node:path";
import type { RunnerName } from "../../core/config/config.ts";
import { C_FILE } from "../runners/ctest/paths.ts";
import { ALL_RUNNERS } from "../runners/index.ts";
import type { Tree } from "../runners/runner.ts";
import { findRunner } from "./detect.ts";
import { subtree } from "./in-folder.ts";
import type { SuiteConfig } from "./suite-config.ts";

const LANGUAGES: ReadonlyArray<{ runner: RunnerName; code: RegExp; manifests: string[] }> = [
  { runner: "go", code: /_test\.go$/, manifests: ["go.mod"] },
  { runner: "cargo", code: /\.rs$/, manifests: ["Cargo.toml"] },
  { runner: "pytest", code: /\.py$/, manifests: ["pyproject.toml", "setup.py"] },
  {
    runner: "junit",
    code: /\.(java|kt|groovy|scala)$/,
    manifests: ["pom.xml", "settings.gradle", "settings.gradle.kts"],
  },
  { runner: "ctest", code: C_FILE, manifests: ["CMakeLists.txt"] },
];
/** A project in one of these is data for another's tests. */
const NOT_A_SUITE = /(^|\/)(vendor|third[-_]party|test[-_]?data|_*fixtures_*)(\/|$)/;

/**
 * The suites that hold tests among `paths` and that `known` leave out: those of a second language, and Go modules inside
 * another. Only a patch that changes their tests runs them, so that no other has to be able to set them up.
 */
export async function findFurtherSuites(
  tree: Tree,
  known: readonly SuiteConfig[],
  paths: readonly string[],
): Promise<SuiteConfig[]> {
  const found = new Map<string, SuiteConfig>();
  for (const path of paths) {
    const suite = await findSuiteOfFile(tree, path);
    if (!suite) continue;
    const { cwd, runner } = suite;
    const isKnown = known.some((each) => each.cwd === cwd) && (await findRunner(tree, { cwd }))?.runner.name === runner;
    const name = `${cwd} (${runner})`;
    if (!isKnown) found.set(name, { name, cwd, runner });
  }
  return [...found.values()];
}

async function findSuiteOfFile(tree: Tree, path: string): Promise<SuiteConfig | undefined> {
  const language = LANGUAGES.find(({ code }) => code.test(path));
  const runner = ALL_RUNNERS.find(({ name }) => name === language?.runner);
  if (!language || !runner) return undefined;
  if (!runner.isTestPath(path) && !(path.endsWith(".rs") && (await tree.read(path))?.includes("#[test]")))
    return undefined;

  const around = path.split("/").map((_, depth, parts) => posix.join(".", ...parts.slice(0, depth)));
  const projects = around.filter((folder) =>
    language.manifests.some((name) => tree.paths.has(posix.join(folder, name))),
  );
  // Other tools take in the projects below their own, and Go does so only in a workspace.
  const inGo = tree.paths.has("go.work") ? "." : projects.at(-1);
  const cwd = runner.name === "go" ? inGo : projects[0];
  if (!cwd || NOT_A_SUITE.test(cwd) || !(await runner.detect(subtree(tree, cwd)))) return undefined;
  return { cwd, runner: runner.name };
}
