import { posix } from "node:path";
import type { Checks } from "../../core/config/config.ts";
import { isInside } from "../../system/paths.ts";
import { isTestPath } from "../runners/javascript/paths.ts";
import { isNamed } from "../runners/javascript/tool.ts";
import { TOOLS } from "../runners/javascript/tools.ts";
import { hasTestScript, readManifest, scriptsReached, splitWords } from "../runners/npm.ts";
import { planBuilds } from "../runners/packages/builds.ts";
import { type FanOut, splitTestScript } from "../runners/packages/fan-out.ts";
import {
  directDependencies,
  listMemberFolders,
  listMembers,
  type Member,
  withDependencies,
} from "../runners/packages/workspace.ts";
import type { Runner, Tree } from "../runners/runner.ts";
import { findRunner, findSuite, type Suite } from "./detect.ts";
import { findFurtherSuites } from "./further-suites.ts";
import { subtree } from "./in-folder.ts";
import { listSuiteConfigs, type SuiteConfig } from "./suite-config.ts";

const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|requirements\.txt|go\.mod|Cargo\.toml|pom\.xml|(build|settings)\.gradle(\.kts)?|CMakeLists\.txt)$/;
const NOT_THE_PRODUCT =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[-_]party|docs?|examples?|samples?|demos?|templates?|bench(marks?)?|tests?|testdata|_*fixtures_*)\//;
const ROOT_TEST_CONFIG = /^(vitest|vite|jest)\.(config|workspace|projects)\.\w+$/;
/** A root's test script that only hands over to a folder. */
const HANDS_OVER = /^(cd \S+ && (npm|pnpm|yarn)( run)? test|npm( run)?( test)? --prefix[ =]\S+( run)?( test)?)$/;
const EVERY_TEST_SCRIPT: FanOut = { tasks: ["test"], selects: () => true };

/**
 * The suites that the config lists. If it names no tests, those of the tree's workspace or of its subfolders, and any
 * other that holds a test among `paths`.
 */
export async function findSuiteConfigs(
  tree: Tree,
  checks: Pick<Checks, "test" | "suites">,
  paths: readonly string[] = [],
): Promise<SuiteConfig[]> {
  if (checks.test || checks.suites) return listSuiteConfigs(checks);
  const found = await discoverSuites(tree);
  const known = found.length > 0 ? found : listSuiteConfigs(checks);
  return [...known, ...(await findFurtherSuites(tree, known, paths))];
}

/** The suites that a proof would run with no config. */
export async function detectSuites(tree: Tree): Promise<Suite[]> {
  const suites = await Promise.all((await findSuiteConfigs(tree, {})).map((each) => findSuite(tree, each, undefined)));
  return suites.filter((suite) => "runner" in suite);
}

/** Empty if the root is the only suite. */
async function discoverSuites(tree: Tree): Promise<SuiteConfig[]> {
  if ((await listMemberFolders(tree)).length > 0) return listWorkspaceSuites(tree, ".");

  const folders = listProjectFolders(tree);
  if (folders.length === 0 || (await hasOwnSuite(tree, folders))) return [];
  const suites: SuiteConfig[] = [];
  for (const cwd of folders) {
    const packages = await listWorkspaceSuites(tree, cwd);
    if (packages.length > 0) suites.push(...packages);
    else if (await hasTests(subtree(tree, cwd))) suites.push({ name: cwd, cwd, paths: [cwd] });
  }
  return suites;
}

/** The outermost folders below the root that hold a project. */
function listProjectFolders({ paths }: Tree): string[] {
  const manifests = [...paths].filter((path) => MANIFEST.test(path) && !NOT_THE_PRODUCT.test(path));
  const folders = [...new Set(manifests.map(posix.dirname))].filter((folder) => folder !== ".");
  return folders.filter((folder) => !folders.some((outer) => outer !== folder && isInside(outer, folder)));
}

/** A root with no manifest can be recognised by tests that belong to its `folders`, so those are left out. */
async function hasOwnSuite(tree: Tree, folders: readonly string[]): Promise<boolean> {
  if (HANDS_OVER.test((await readManifest(tree)).scripts.test ?? "")) return false;
  const own = [...tree.paths].filter((path) => !folders.some((folder) => isInside(folder, path)));
  const hasManifest = own.some((path) => !path.includes("/") && MANIFEST.test(path));
  return (await runnerOf(hasManifest ? tree : { ...tree, paths: new Set(own) })) !== undefined;
}

async function runnerOf(tree: Tree): Promise<Runner | undefined> {
  return (await findRunner(tree, { cwd: "." }))?.runner;
}

async function hasTests(tree: Tree): Promise<boolean> {
  const runner = await runnerOf(tree);
  return runner !== undefined && (runner.graftTests !== undefined || [...tree.paths].some(runner.isTestPath));
}

/** A suite for each package that has tests. None if `root` is no workspace, or runs the tests itself. */
async function listWorkspaceSuites(repository: Tree, root: string): Promise<SuiteConfig[]> {
  const tree = subtree(repository, root);
  const members = await listMembers(tree);
  const fanOuts = members.length > 0 ? await findFanOuts(tree, members) : [];
  if (fanOuts.length === 0) return [];

  const buildsFor = await planBuilds(tree, members);
  // Any package can load what the root depends on.
  const shared = directDependencies(await readManifest(tree), members);
  const fromRoot = ({ folder }: { folder: string }): string => posix.join(root, folder);
  const tests = [...tree.paths].filter((path) => isTestPath(path));
  return members.flatMap((member) => {
    const script = chooseScript(member, fanOuts);
    if (!script || !tests.some((path) => isInside(member.folder, path))) return [];
    const cwd = fromRoot(member);
    const isOptional = onlyDrivesBrowser(member, script);
    const paths = isOptional ? [cwd] : withDependencies([member, ...shared], members).map(fromRoot);
    const builds = buildsFor(member, script).map((build) => ({ ...build, folder: fromRoot(build) }));
    return { name: cwd, cwd, paths, script, builds, isOptional };
  });
}

/** How the root hands its tests on to the packages. Empty if it runs any itself, or is a project in another language. */
async function findFanOuts(tree: Tree, members: readonly Member[]): Promise<FanOut[]> {
  const atRoot = [...tree.paths].filter((path) => !path.includes("/"));
  const hasOtherManifest = atRoot.some((path) => MANIFEST.test(path) && path !== "package.json");
  if (hasOtherManifest && ((await runnerOf(tree))?.toolchain ?? "node") !== "node") return [];

  const manifest = await readManifest(tree);
  if (hasTestScript(manifest)) {
    const { fanOuts, others } = splitTestScript(manifest, members);
    return namesTool(others.flatMap(splitWords)) ? [] : fanOuts;
  }
  const configs = atRoot.filter((path) => ROOT_TEST_CONFIG.test(path));
  const texts = [JSON.stringify(manifest.jest), ...configs, ...(await Promise.all(configs.map(tree.read)))];
  return /^vitest\.(workspace|projects)\.|\b(projects|workspace)["']?\s*:/m.test(texts.join("\n"))
    ? []
    : [EVERY_TEST_SCRIPT];
}

function chooseScript(member: Member, fanOuts: readonly FanOut[]): string | undefined {
  const tasks = fanOuts.filter(({ selects }) => selects(member)).flatMap((fanOut) => fanOut.tasks);
  return tasks.find((task) => (task === "test" ? hasTestScript(member.manifest) : task in member.manifest.scripts));
}

function onlyDrivesBrowser({ manifest }: Member, script: string): boolean {
  const words = [...scriptsReached([`npm run ${script}`], manifest).values()].flatMap(splitWords);
  return words.some((word) => /^(playwright|cypress|karma|wdio)$/.test(word)) && !namesTool(words);
}

function namesTool(words: readonly string[]): boolean {
  return TOOLS.some((tool) => isNamed(tool, words));
}
