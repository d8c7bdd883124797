// Linters and type checkers in a test command. They make nothing that tests need, so none may keep tests from running.
const { readFileSync } = require("node:fs");
const { basename, join, relative } = require("node:path");
const continueChainIf = require("./exit-code.cjs");
const { settings, note, remark } = require("./run.cjs");

const always = () => true;

/** By package: whether a call with these arguments only checks. */
const CHECKERS = {
  "@arethetypeswrong/cli": always,
  "@biomejs/biome": always,
  bundlesize: always,
  dtslint: always,
  "editorconfig-checker": always,
  eslint: always,
  "flow-bin": always,
  jshint: always,
  knip: always,
  "markdownlint-cli": always,
  "markdownlint-cli2": always,
  oxlint: always,
  prettier: (args) => args.some((arg) => /^(-c|-l|--check|--list-different)$/.test(arg)),
  publint: always,
  "remark-cli": always,
  semistandard: always,
  "size-limit": always,
  standard: always,
  stylelint: always,
  "ts-standard": always,
  tslint: always,
  tstyche: always,
  typescript: emitsNothing,
  "vue-tsc": emitsNothing,
  xo: always,
};

function emitsNothing(args) {
  const flag = args.findIndex((arg) => /^--noEmit$/i.test(arg));
  if (flag >= 0) return args[flag + 1] !== "false";
  const project = args.find((_, at) => ["-p", "--project"].includes(args[at - 1])) ?? ".";
  if (args.some((arg) => !["-p", "--project", project].includes(arg))) return false;
  try {
    const config = readFileSync(project.endsWith(".json") ? project : join(project, "tsconfig.json"), "utf8");
    return /^[^/\n]*"noEmit":\s*true/m.test(config);
  } catch {
    // tsc will say what is wrong with its config.
    return false;
  }
}

/** If the package `name` runs as a checker, skips it or records its failure. Returns whether it does. */
module.exports = function adaptChecker(name) {
  const args = process.argv.slice(2);
  if (!Object.hasOwn(CHECKERS, name) || !CHECKERS[name](args)) return false;
  if (settings.skipsCheckers) {
    remark("Linters and type checkers were left out when only some test files ran.");
    process.exit(0);
  }

  // A list of files may come from the shell, and differ between the base and the fix.
  const words = [
    basename(process.argv[1]).replace(/\.[cm]?js$/, ""),
    ...args.filter((arg) => !/\.[cm]?[jt]sx?$/.test(arg)),
  ];
  const step = words.join(" ").replaceAll(settings.root, ".");
  const folder = relative(settings.root, ".");
  continueChainIf(() => {
    note({ kind: "failedChecker", step: folder ? `${step} (in ${folder})` : step });
    return true;
  });
  return true;
};
