import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../../../system/package-files.ts";
import { expandCommand } from "../expand-command.ts";
import { isTestPath } from "../javascript/paths.ts";
import { setupChanges } from "../javascript/setup-changes.ts";
import { hasTestScript, readManifest } from "../npm.ts";
import { detectInstall } from "../packages/install.ts";
import type { Runner, RunRequest, Tree } from "../runner.ts";
import { LAST_REPORT, readReport } from "./report.ts";

const FILES_SAMPLED = 5;
const BUN_TEST = /\bbun (--\S+ )*test\b/;

/** `bun test`. It is not Node, so its own JUnit report and its console output are read. */
export const bunRunner: Runner = {
  name: "bun",
  // Like Yarn and pnpm, Bun is fetched as a Node project's package manager.
  toolchain: "node",
  defaultCommand: "bun test",
  detect,
  detectSetup: detectInstall,
  isTestPath,
  setupChanges,
  prepare,
  parse: readReport,
};

async function detect(tree: Tree, configured?: string): Promise<string | undefined> {
  const command = configured ?? (hasTestScript(await readManifest(tree)) ? "npm test" : undefined);
  if (command) return BUN_TEST.test(await expandCommand(tree, command)) ? command : undefined;
  const tests = [...tree.paths].filter((path) => /[._](test|spec)\.[cm]?[jt]sx?$/.test(path)).slice(0, FILES_SAMPLED);
  for (const path of tests) if (/["']bun:test["']/.test((await tree.read(path)) ?? "")) return bunRunner.defaultCommand;
  return undefined;
}

async function prepare({ command, root, scratch, env, only }: RunRequest): ReturnType<Runner["prepare"]> {
  await writeFile(join(scratch, "settings.json"), JSON.stringify({ only: only?.map((path) => join(root, path)) }));
  const options = [
    "--reporter=junit",
    `--reporter-outfile=${join(scratch, LAST_REPORT)}`,
    `--preload=${packageFile("runtime", "bun", "preload.cjs")}`,
  ];
  return {
    command: `exec 2>&1\n${command}`,
    env: {
      ...env,
      BUN_OPTIONS: options.map((option) => option.replaceAll(/[\s"'\\]/g, "\\$&")).join(" "),
      HEARSAY_RUN: scratch,
      // Makes Bun refuse `.only` and write no snapshot.
      CI: "true",
    },
  };
}
