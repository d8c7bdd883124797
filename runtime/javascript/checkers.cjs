// Linters and type checkers in a test command. None of them may keep the tests from running.
const { readFileSync } = require("node:fs");
const { basename, join, relative } = require("node:path");
const continueChainIf = require("./exit-code.cjs");
const { settings, note, remark } = require("./run.cjs");

/** The packages that do nothing but check. */
const CHECKERS = new Set(
  `@arethetypeswrong/cli @biomejs/biome bundlesize cspell dtslint editorconfig-checker eslint flow-bin jshint knip
  markdownlint-cli markdownlint-cli2 oxlint publint semistandard size-limit standard stylelint svelte-check ts-standard
  tslint tstyche xo`.split(/\s+/),
);
const FORMATTERS = ["prettier", "oxfmt", "dprint"];
const COMPILERS = ["typescript", "vue-tsc", "@typescript/native-preview"];
/** Whatever such a package script runs is a linter, as in `"lint": "kcd-scripts lint"`. */
const LINT_SCRIPT = /^((test|check):)?lint(:|$)/;

/** If this process, which runs the package `name`, is a checker, skips it or records its failure, and returns true. */
module.exports = function adaptChecker(name) {
  const args = process.argv.slice(2);
  const isCompiler = COMPILERS.includes(name);
  const onlyChecks = isCompiler ? emitsNothing(args) : isLinter(name, args);
  if (onlyChecks && settings.skipsCheckers) {
    remark("Linters and type checkers were left out when only some test files ran.");
    process.exit(0);
  }
  // A compiler writes its output in spite of type errors, so the tests can still run.
  if (!onlyChecks && !isCompiler) return false;
  continueChainIf(() => {
    note({ kind: "failedChecker", step: describeStep(args) });
    return true;
  });
  return true;
};

function isLinter(name, args) {
  if (CHECKERS.has(name) || LINT_SCRIPT.test(process.env.npm_lifecycle_event ?? "")) return true;
  return FORMATTERS.includes(name) && args.some((arg) => /^(-c|-l|(--)?check|--list-different)$/.test(arg));
}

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

/** Names of files are left out. They may come from the shell, and differ between the base and the fix. */
function describeStep(args) {
  const program = basename(process.argv[1] ?? "node").replace(/\.[cm]?js$/, "");
  const words = [program, ...args.filter((arg) => !/\.([cm]?[jt]sx?|md)$/.test(arg))];
  const folder = relative(settings.root, ".");
  return `${folder && `cd ${folder} && `}${words.join(" ").replaceAll(settings.root, ".")}`;
}
