import { packageFile } from "../../../system/package-files.ts";
import { expandCommand, findChangedPrograms } from "../expand-command.ts";
import { detectInstall, hasTestScript, readManifest, splitWords } from "../npm.ts";
import type { Runner, Tree } from "../runner.ts";
import { type ConfigRules, findChangedConfigs } from "./config.ts";
import { instrument } from "./instrument.ts";
import { isTestPath, shadowsHelper } from "./paths.ts";
import { readReport } from "./report.ts";

const COMMENT_LINE = /^[ \t]*(#|\/\/).*/gm;
/** Scripts often set NODE_OPTIONS afresh, as Jest's manual tells them to. */
const KEEP_OPTIONS = `case $NODE_OPTIONS in *"$options"*) ;; *) export NODE_OPTIONS="$options $NODE_OPTIONS" ;; esac`;

/** A test runner that is installed as a package. Its counterpart is runtime/<name>/adapt.cjs. */
export interface Tool extends ConfigRules {
  name: Runner["name"];
  defaultCommand: string;
  /** Matches a word of a command line that starts the tool. */
  program: RegExp;
  /** Added to the tests' environment. */
  env?: NodeJS.ProcessEnv;
}

export function toolRunner(tool: Tool): Runner {
  const { name, defaultCommand } = tool;
  const preload = packageFile("runtime", "javascript", "preload.cjs");
  return {
    name,
    defaultCommand,
    toolchain: "node",
    detect: (tree, configured) => detect(tool, tree, configured),
    detectSetup: detectInstall,
    isTestPath,
    async setupChanges(base, head, changed, commands) {
      const scripts = await findChangedPrograms(base, head, changed, commands);
      const configs = await findChangedConfigs(tool, { base, head, changed, commands });
      return changed.filter((path) => scripts.includes(path) || configs.includes(path) || shadowsHelper(path, base));
    },
    prepare: (request) =>
      instrument({ ...request, env: { ...request.env, ...tool.env } }, { runner: name, preload, shim: KEEP_OPTIONS }),
    parse: readReport,
  };
}

async function detect(tool: Tool, tree: Tree, configured: string | undefined): Promise<string | undefined> {
  const command = configured ?? "npm test";
  const words = splitWords((await expandCommand(tree, command)).replace(COMMENT_LINE, ""));
  if (words.some((word) => tool.program.test(word))) return command;

  const manifest = await readManifest(tree);
  const isInstalled = tool.name in { ...manifest.dependencies, ...manifest.devDependencies };
  return !configured && !hasTestScript(manifest) && isInstalled ? tool.defaultCommand : undefined;
}
