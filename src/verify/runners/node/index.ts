import { pathToFileURL } from "node:url";
import { packageFile } from "../../../system/package-files.ts";
import { shellQuote } from "../../../system/process.ts";
import { instrument } from "../javascript/instrument.ts";
import { isTestPath, shadowsHelper } from "../javascript/paths.ts";
import { readReport } from "../javascript/report.ts";
import { detectInstall, findChangedScripts, hasTestScript, readManifest, scriptsReached, splitWords } from "../npm.ts";
import type { Runner, RunRequest, Tree } from "../runner.ts";

const RUNNER_CONFIG = /(^|\/)(node\.config\.json|\.c8rc(\.json)?)$/;
const FILES_SAMPLED = 20;

/** node:test. Reporting travels in the environment, so it reaches Node through any script or package manager. */
export const nodeRunner: Runner = {
  name: "node",
  toolchain: "node",
  defaultCommand: "node --test",
  detect,
  detectSetup: detectInstall,
  isTestPath,
  async setupChanges(patch) {
    const { base, changed } = patch;
    const scripts = await findChangedScripts(patch);
    // In `node test/a.test.js` the program is a test, and tests may be added to.
    const isTest = async (path: string): Promise<boolean> => isTestPath(path) && (await declaresTests(base, path));
    const found = changed.filter((path) => RUNNER_CONFIG.test(path) || shadowsHelper(path, base));
    for (const path of scripts) if (!(await isTest(path))) found.push(path);
    return found;
  },
  prepare,
  parse: readReport,
};

async function detect(tree: Tree, configured?: string): Promise<string | undefined> {
  const manifest = await readManifest(tree);
  const hasScript = hasTestScript(manifest);
  const command = configured ?? (hasScript ? "npm test" : nodeRunner.defaultCommand);
  const lines = [command, ...scriptsReached([command], manifest).values()];
  if ((configured || hasScript) && lines.some((line) => splitWords(line).includes("--test"))) return command;

  const tests = [...tree.paths].filter((path) => isTestPath(path) && /\.[cm]?[jt]s$/.test(path));
  for (const path of tests.slice(0, FILES_SAMPLED)) if (await declaresTests(tree, path)) return command;
  // A package's first test can be a node:test one without any other change.
  return !configured && !hasScript && tests.length === 0 && tree.paths.has("package.json") ? command : undefined;
}

async function declaresTests(tree: Tree, path: string): Promise<boolean> {
  const text = (await tree.read(path)) ?? "";
  return /["']node:test["']/.test(text) && /\b(test|it|describe|suite)\(/.test(text);
}

function prepare(request: RunRequest): ReturnType<Runner["prepare"]> {
  const reporter = pathToFileURL(runtimeFile("reporter.mjs"));
  return instrument(request, {
    runner: "node",
    preload: runtimeFile("preload.cjs"),
    flags: [`--test-reporter=${reporter}`, "--test-reporter-destination=stderr"],
    // Calls with `--test` go to the launcher.
    shim: `for arg; do
  if [ "$arg" = --test ]; then
    HEARSAY_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec "$node" ${shellQuote(runtimeFile("launch.cjs"))} "$@"
  fi
done`,
  });
}

function runtimeFile(name: string): string {
  return packageFile("runtime", "node", name);
}
