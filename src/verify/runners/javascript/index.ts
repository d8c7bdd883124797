import type { RunnerName } from "../../../core/config/config.ts";
import { ava } from "../ava/index.ts";
import { jest } from "../jest/index.ts";
import { mocha } from "../mocha/index.ts";
import { nodeTest } from "../node/index.ts";
import { nodeTap } from "../node-tap/index.ts";
import { hasTestScript, readManifest } from "../npm.ts";
import { detectInstall } from "../packages/install.ts";
import type { Runner, Tree } from "../runner.ts";
import { tape } from "../tape/index.ts";
import { uvu } from "../uvu/index.ts";
import { vitest } from "../vitest/index.ts";
import { describeRun } from "./chain.ts";
import { instrument } from "./instrument.ts";
import { isTestPath, listTestSample } from "./paths.ts";
import { readReport } from "./report.ts";
import { setupChanges } from "./setup-changes.ts";
import { declaresTests, isInstalled, isNamed, listWords, type Tool } from "./tool.ts";
import { TOOLS } from "./tools.ts";

const TEST_SCRIPT = "npm test";

/** Runs any package's test command, and observes which tools it starts. */
export const javascriptRunner: Runner = {
  name: "javascript",
  toolchain: "node",
  defaultCommand: TEST_SCRIPT,
  async detect(tree, configured) {
    if (!tree.paths.has("package.json")) return undefined;
    const manifest = await readManifest(tree);
    if (configured || hasTestScript(manifest)) return configured ?? TEST_SCRIPT;
    return TOOLS.find((tool) => isInstalled(tool, manifest))?.defaultCommand;
  },
  detectSetup: detectInstall,
  isTestPath,
  setupChanges,
  prepare: instrument,
  parse: readReport,
  describeRun,
};

export const vitestRunner: Runner = namedAfter("vitest", vitest);
export const jestRunner: Runner = namedAfter("jest", jest);
export const mochaRunner: Runner = namedAfter("mocha", mocha);
export const avaRunner: Runner = namedAfter("ava", ava);
export const tapeRunner: Runner = namedAfter("tape", tape);
export const uvuRunner: Runner = namedAfter("uvu", uvu);
export const nodeTapRunner: Runner = { ...namedAfter("node-tap", nodeTap), detect: detectNodeTap };
export const nodeRunner: Runner = { ...namedAfter("node", nodeTest), detect: detectNodeTest };

/** The same runner, for a project that plainly uses one tool. Only its name and its default command differ. */
function namedAfter(name: RunnerName, tool: Tool): Runner {
  const { defaultCommand } = tool;
  return { ...javascriptRunner, name, defaultCommand, detect: (tree, command) => detectTool(tool, tree, command) };
}

async function detectTool(tool: Tool, tree: Tree, configured: string | undefined): Promise<string | undefined> {
  const command = configured ?? TEST_SCRIPT;
  if (isNamed(tool, await listWords(tree, command))) return command;
  const manifest = await readManifest(tree);
  return !configured && !hasTestScript(manifest) && isInstalled(tool, manifest) ? tool.defaultCommand : undefined;
}

/** In a command, "tap" is as often the name of a format. */
async function detectNodeTap(tree: Tree, configured?: string): Promise<string | undefined> {
  return isInstalled(nodeTap, await readManifest(tree)) ? detectTool(nodeTap, tree, configured) : undefined;
}

/** node:test needs no package, so its tests are the only sign of it. */
async function detectNodeTest(tree: Tree, configured?: string): Promise<string | undefined> {
  const known = configured ?? (hasTestScript(await readManifest(tree)) ? TEST_SCRIPT : undefined);
  if (known && isNamed(nodeTest, await listWords(tree, known))) return known;

  const command = known ?? nodeTest.defaultCommand;
  const tests = listTestSample(tree);
  for (const path of tests) if (await declaresTests([nodeTest], tree, path)) return command;
  // A package's first test can be a node:test one without any other change.
  return !known && tests.length === 0 && tree.paths.has("package.json") ? command : undefined;
}
