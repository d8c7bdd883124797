// Configures and builds a CMake project, and finds out which of its programs could not be built, and why.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";

const API = ".cmake/api/v1";
const KEEP_GOING = { Ninja: ["--", "-k", "0"], "Unix Makefiles": ["--", "-k"] };

/** Returns the output of a call that fails. Without CMAKE_INSTALL_ALWAYS, `file(COPY)` misses an edit within 1 s. */
function cmake(...args) {
  const env = { ...process.env, CMAKE_INSTALL_ALWAYS: "1", LC_MESSAGES: "C" };
  const ran = spawnSync("sh", ["-c", 'exec cmake "$@" 2>&1', "sh", ...args], {
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (ran.status === 0) return undefined;
  console.log(ran.stdout);
  return ran.stdout || "The build failed.";
}

/** The top of the build tree that holds `folder`. */
export function findBuildTree(folder) {
  if (existsSync(join(folder, "CMakeCache.txt"))) return folder;
  return dirname(folder) === folder ? undefined : findBuildTree(dirname(folder));
}

/** CMake notices neither new files for a `file(GLOB)` nor edits to those it copies, so every run starts with this. */
export function configure(tree) {
  mkdirSync(join(tree, API, "query"), { recursive: true });
  writeFileSync(join(tree, API, "query/codemodel-v2"), "");
  return cmake("-DFETCHCONTENT_FULLY_DISCONNECTED=ON", tree);
}

/** The generator's name and the targets, by id, as CMake's file API gives them. */
export function readProject(tree, configuration) {
  const read = (name) => JSON.parse(readFileSync(join(tree, API, "reply", name), "utf8"));
  const index = read(readdirSync(join(tree, API, "reply")).findLast((name) => name.startsWith("index-")));
  const { paths, configurations } = read(index.reply["codemodel-v2"].jsonFile);
  const chosen = configurations.find(({ name }) => name === configuration) ?? configurations[0];
  const targets = chosen.targets.map(({ jsonFile }) => {
    const { id, name, type, artifacts, sources = [], dependencies = [] } = read(jsonFile);
    const program = type === "EXECUTABLE" ? resolve(tree, artifacts[0].path) : undefined;
    const files = sources.map(({ path }) => resolve(paths.source, path));
    return [id, { name, program, files, needs: dependencies.map((each) => each.id) }];
  });
  return { tree, configuration: chosen.name, generator: index.cmake.generator.name, targets: new Map(targets) };
}

/** Builds `targets`, or by default all that `cmake --build` does. Returns the output if any of it fails. */
export function build({ tree, configuration, generator }, targets = []) {
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(availableParallelism());
  const chosen = [
    ...(configuration ? ["--config", configuration] : []),
    ...targets.flatMap(({ name }) => ["--target", name]),
  ];
  return cmake("--build", tree, "--parallel", jobs, ...chosen, ...(KEEP_GOING[generator] ?? []));
}

/** Why a target cannot be built, if it cannot. Those that it needs are tried first, so that each fails only once. */
export function findBuildErrors(project, target) {
  if (!("errors" in target)) {
    // Static libraries may need each other.
    target.errors = undefined;
    const needed = target.needs.flatMap((id) => project.targets.get(id) ?? []);
    target.errors = needed.map((each) => findBuildErrors(project, each)).find(Boolean) ?? build(project, [target]);
  }
  return target.errors;
}
