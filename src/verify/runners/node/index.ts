import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../../../system/package-files.ts";
import { shellQuote } from "../../../system/process.ts";
import { detectInstall, readManifest, scriptChanges, scriptsReached, wordsOf } from "../npm.ts";
import type { Runner, RunRequest, Tree } from "../runner.ts";
import { isTestPath } from "./paths.ts";
import { readReport } from "./report.ts";

const RUNNER_CONFIG = /(^|\/)(node\.config\.json|\.c8rc(\.json)?)$/;
const FILES_SAMPLED = 20;

/** node:test. Reporting travels in the environment, so it reaches Node through any script or package manager. */
export const nodeRunner: Runner = {
  name: "node",
  defaultCommand: "node --test",
  detect,
  detectSetup: detectInstall,
  isTestPath,
  async setupChanges(base, head, changed, commands) {
    const scripts = await scriptChanges(base, head, changed, commands);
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
  const hasScript = manifest.scripts.test !== undefined && !manifest.scripts.test.includes("no test specified");
  const command = configured ?? (hasScript ? "npm test" : nodeRunner.defaultCommand);
  const lines = [command, ...scriptsReached([command], manifest).values()];
  if ((configured || hasScript) && lines.some((line) => wordsOf(line).includes("--test"))) return command;

  const tests = [...tree.paths].filter((path) => isTestPath(path) && /\.[cm]?[jt]s$/.test(path));
  for (const path of tests.slice(0, FILES_SAMPLED)) if (await declaresTests(tree, path)) return command;
  // A package's first test can be a node:test one without any other change.
  return !configured && !hasScript && tests.length === 0 && tree.paths.has("package.json") ? command : undefined;
}

/** An added file that Node would resolve in place of one that the base's tests load. */
function shadowsHelper(path: string, base: Tree): boolean {
  if (base.paths.has(path) || !isTestPath(path)) return false;
  const stem = path.replace(/\.js$/, "");
  return /^tests?\/node_modules\//.test(path) || [".js", "/index.js"].some((end) => base.paths.has(stem + end));
}

async function declaresTests(tree: Tree, path: string): Promise<boolean> {
  const text = (await tree.read(path)) ?? "";
  return /["']node:test["']/.test(text) && /\b(test|it|describe|suite)\(/.test(text);
}

async function prepare(request: RunRequest): ReturnType<Runner["prepare"]> {
  const { command, root, scratch, env } = request;
  const shims = join(scratch, "bin");
  const nodeOptions = [
    `--require ${JSON.stringify(runtimeFile("preload.cjs"))}`,
    `--test-reporter=${pathToFileURL(runtimeFile("reporter.mjs"))}`,
    "--test-reporter-destination=stderr",
  ].join(" ");
  const [only, watched] = [request.only, request.watched].map((paths) => paths?.map((path) => join(root, path)));
  await writeFile(join(scratch, "settings.json"), JSON.stringify({ root, only, watched, nodeOptions, shims }));
  await mkdir(shims);
  await writeFile(join(shims, "node"), nodeShim(env.PATH ?? ""), { mode: 0o755 });
  const NODE_OPTIONS = `${nodeOptions} ${env.NODE_OPTIONS ?? ""}`;
  return { command, env: { ...env, NODE_OPTIONS, PATH: `${shims}:${env.PATH}`, HEARSAY_RUN: scratch } };
}

function runtimeFile(name: string): string {
  return packageFile("runtime", "node", name);
}

/** A `node` that hands calls with `--test` to the launcher, and all others straight to the real one. */
function nodeShim(path: string): string {
  return `#!/bin/sh
node=$(PATH=${shellQuote(path)}; command -v node) || { echo "node: not found" >&2; exit 127; }
for arg; do
  if [ "$arg" = --test ] && [ -n "$HEARSAY_RUN" ]; then
    HEARSAY_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec "$node" ${shellQuote(runtimeFile("launch.cjs"))} "$@"
  fi
done
exec "$node" "$@"
`;
}
