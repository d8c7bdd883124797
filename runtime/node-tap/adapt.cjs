// node-tap starts a process for each test file. This reads the TAP that each prints, whatever reporter shows it.
const { ChildProcess } = require("node:child_process");
const { createRequire } = require("node:module");
const { join, resolve } = require("node:path");
const changeFlags = require("../javascript/flags.cjs");
const majorVersion = require("../javascript/major-version.cjs");
const { isWanted, isOwn, remark, claimReport, stopPreloading } = require("../javascript/run.cjs");
const recordResults = require("./results.cjs");

const GUARD = `--require=${join(__dirname, "worker.cjs")}`;
const TAKES_VALUE = /^(-r|--(require|import|loader|experimental-loader))$/;
/** A proof runs the base's tests on the fix, and they cannot cover its new lines. */
const NO_COVERAGE = { TAP_DISABLE_COVERAGE: "1", TAP_ALLOW_EMPTY_COVERAGE: "1", TAP_ALLOW_INCOMPLETE_COVERAGE: "1" };
const NO_TESTS = { file: "/bin/sh", args: ["sh", "-c", "echo '1..0 # not needed for this run'"] };

exports.onStart = function onStart(home) {
  stopPreloading();
  const manifest = join(home, "package.json");
  const isModular = majorVersion(home) >= 18;
  if (isModular) {
    Object.assign(process.env, NO_COVERAGE);
    remark("From version 18 of node-tap on, code that replaces its assertions is not noticed.");
  }
  changeFlags(["--bail", "-b", "--watch", "-w"], isModular ? ["--no-bail"] : ["--no-bail", "--no-coverage"]);
  const parser = createRequire(isModular ? createRequire(manifest).resolve("@tapjs/core") : manifest)("tap-parser");

  const report = claimReport();
  process.on("exit", report.finish);
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    const file = testFileOf(options);
    if (!file) return spawn.call(this, options);
    if (!isWanted(file)) return spawn.call(this, { ...options, ...NO_TESTS });
    const [program, ...args] = options.args;
    const started = spawn.call(this, {
      ...options,
      args: options.file === process.execPath ? [program, GUARD, ...args] : options.args,
      envPairs: options.envPairs.filter((pair) => !pair.startsWith("TAP_SNAPSHOT=")),
    });
    recordResults(this, new (parser.Parser ?? parser)(), file, report);
    return started;
  };
};

function testFileOf({ file: program, args, cwd, envPairs, stdio }) {
  if (!envPairs.includes("TAP=1") || stdio?.[1] !== "pipe") return undefined;
  const isScript = (arg, at) => at > 0 && !arg.startsWith("-") && !TAKES_VALUE.test(args[at - 1]);
  const file = resolve(cwd ?? ".", program === process.execPath ? (args.find(isScript) ?? "") : program);
  return isOwn(file) ? file : undefined;
}
