import { join } from "node:path";
import { shellQuote } from "../../../system/process.ts";
import { commonSetupChanges, isTestPath } from "../any-language.ts";
import { expandCommand } from "../expand-command.ts";
import { detectInstall } from "../packages/install.ts";
import { type Runner, type RunRequest, type Tree, WHOLE_SUITE } from "../runner.ts";
import { readReport, STDERR } from "./report.ts";

const PRODUCER = /(^|[;&|/]|\b(npx|exec|c8|nyc)|=\S{1,200} ) ?(prove|bats|tape?)(\s|$)|--tap\b/m;
const PROVE = /(?<=^|[\s;&/])prove(?=\s|$)/g;
const PLAIN_PROVE = /^prove( [\w./*=,-]+)*$/;
const TAKES_VALUE = /^(-[IejMP]|--(exec|ext|jobs|rc|source|harness|formatter))$/;

/** The Test Anything Protocol, on the command's standard output. */
export const tapRunner: Runner = {
  name: "tap",
  toolchain: "any",
  defaultCommand: "prove -lr t",
  detect,
  detectSetup: detectInstall,
  isTestPath,
  setupChanges: commonSetupChanges,
  prepare,
  parse: readReport,
};

async function detect(tree: Tree, configured?: string): Promise<string | undefined> {
  const command = configured ?? "npm test";
  if (PRODUCER.test(await expandCommand(tree, command))) return command;
  if (configured || tree.paths.has("package.json")) return undefined;
  const has = (pattern: RegExp): string | undefined => [...tree.paths].find((path) => pattern.test(path));
  if (has(/^t\/.*\.t$/)) return tapRunner.defaultCommand;
  const bats = has(/^tests?\/[^/]*\.bats$/);
  return bats && `bats --tap ${bats.split("/")[0]}`;
}

async function prepare({ command, scratch, env, only }: RunRequest): ReturnType<Runner["prepare"]> {
  const stderr = shellQuote(join(scratch, STDERR));
  // Left to itself, prove prints a summary in place of TAP.
  const verbose = narrowCommand(command, only).replaceAll(PROVE, "prove -v --merge");
  return {
    command: `(\n${verbose}\n) 2>${stderr}; code=$?; cat ${stderr} >&2; exit $code`,
    env: { ...env, HARNESS_VERBOSE: "1", TAP_REPORTER: "tap" },
  };
}

/** A plain call of prove, with `only` for its files. Other commands run whole. */
function narrowCommand(command: string, only: readonly string[] | undefined): string {
  if (!only || only.includes(WHOLE_SUITE) || !PLAIN_PROVE.test(command)) return command;
  const words = command.split(" ");
  const kept = words.filter(
    (word, index) => index === 0 || word.startsWith("-") || TAKES_VALUE.test(words[index - 1] ?? ""),
  );
  return [...kept, ...only.map(shellQuote)].join(" ");
}
