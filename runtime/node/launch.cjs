// Wraps `node … --test …`, wherever the project's scripts call it, to run only the files that are wanted.
const { spawnSync } = require("node:child_process");
const path = require("node:path");
const { skipThresholds } = require("../coverage/adapt.cjs");
const covers = require("../javascript/covers.cjs");
const { settings } = require("../javascript/run.cjs");

const TAKES_VALUE =
  /^(-r|-C|--(require|import|loader|experimental-loader|conditions|env-file(-if-exists)?|disable-warning|tsconfig|experimental-(config-file|default-type|test-isolation)|test-(reporter(-destination)?|(name|skip)-pattern|concurrency|timeout|shard|isolation|global-setup|rerun-failures|coverage-\w+)))$/;
const THRESHOLD = /^--test-coverage-(lines|branches|functions)=/;
/** What Node runs when it is given no files. Other wanted files are another tool's. */
const FOUND_BY_DEFAULT = /(^|\/)test\/.*\.[cm]?[jt]s$|(^|\/)(test(-[^/]+)?|[^/]+[._-]test)\.[cm]?[jt]s$/;

const isOperand = (arg, index, args) => !arg.startsWith("-") && !TAKES_VALUE.test(args[index - 1] ?? "");
const hasFlag = (args, flag) => args.some((arg) => arg.split("=")[0] === flag);

/** The arguments to run with, or undefined when this call covers none of the wanted files. */
function rewrite(args) {
  const start = args.indexOf("--test") + 1;
  const script = args.slice(0, start).find(isOperand);
  // After a script's name, `--test` is that script's own flag. tsx hands its flags on to Node.
  if (script && !/(^|\/)tsx(\/|$)/.test(script)) return args;

  const [lead, rest] = [args.slice(0, start), args.slice(start)];
  // A lone reporter needs no destination, but beside Hearsay's it does.
  if (hasFlag(args, "--test-reporter") && !hasFlag(args, "--test-reporter-destination")) {
    lead.push("--test-reporter-destination=stdout");
  }
  if (!settings.only) return [...lead, ...rest];

  const operands = rest.filter(isOperand);
  const isFound = (file) => covers(".", file) && FOUND_BY_DEFAULT.test(file);
  const files = settings.only.filter((file) =>
    operands.length ? operands.some((at) => covers(at, file)) : isFound(file),
  );
  if (files.length === 0) return undefined;
  const flags = rest.filter((...each) => !isOperand(...each));
  return [...lead, ...flags, ...files.map((file) => `./${path.relative(".", file)}`)];
}

const given = process.argv.slice(2);
if (given.some((arg) => THRESHOLD.test(arg))) skipThresholds();
const args = rewrite(given.filter((arg) => !THRESHOLD.test(arg)));
if (args) {
  // A script may have set NODE_OPTIONS afresh.
  const own = (process.env.HEARSAY_NODE_OPTIONS ?? "").replace(settings.nodeOptions, "");
  const env = { ...process.env, NODE_OPTIONS: `${settings.nodeOptions} ${own}` };
  process.exitCode = spawnSync(process.execPath, args, { env, stdio: "inherit" }).status ?? 1;
}
