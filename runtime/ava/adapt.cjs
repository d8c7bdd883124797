// AVA takes no reporters, so this listens to the messages from its workers: threads, or processes before AVA 4.
const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");
const { join, relative, resolve } = require("node:path");
const threads = require("node:worker_threads");
const covers = require("../javascript/covers.cjs");
const continueChainIf = require("../javascript/exit-code.cjs");
const changeFlags = require("../javascript/flags.cjs");
const { settings, claimReport, stopPreloading } = require("../javascript/run.cjs");
const recordResults = require("./results.cjs");

const GUARD = `--require=${join(__dirname, "worker.cjs")}`;
const TAKES_VALUE = /^(-[cmT]|--(concurrency|match|timeout|config|node-arguments))$/;
const NO_NEW_SNAPSHOTS = { recordNewSnapshots: false, updateSnapshots: false };

exports.onStart = function onStart(home) {
  stopPreloading();
  const report = claimReport();
  process.on("exit", () => {
    report.finish();
    // AVA fails if it finds none of the wanted files, but they may be those of the next tool in the chain.
    if (settings.only) continueChainIf(() => true);
  });
  changeFlags(["--watch", "-w", "--fail-fast"], ["--no-fail-fast"]);
  if (settings.only) narrow(settings.only);

  const isWorker = (script) => String(script).includes(join(home, "lib/worker/"));
  const guarded = (options) => ({ ...options, execArgv: [GUARD, ...(options.execArgv ?? [])] });

  threads.Worker = class extends threads.Worker {
    constructor(script, options) {
      const own = options?.workerData?.options;
      if (own?.file) Object.assign(own, NO_NEW_SNAPSHOTS);
      super(script, own?.file ? guarded(options) : options);
      if (own?.file) recordResults(this, own.file, report);
    }
  };
  const { fork } = childProcess;
  childProcess.fork = (script, args, options) => {
    if (!isWorker(script)) return fork(script, args, options);
    const child = fork(script, args, guarded(options));
    const { send } = child;
    child.send = (message, ...rest) => {
      const own = message.ava?.options;
      if (own) recordResults(child, Object.assign(own, NO_NEW_SNAPSHOTS).file, report);
      return send.call(child, message, ...rest);
    };
    return child;
  };
  syncBuiltinESMExports();
};

/** Puts the wanted files in place of the command's patterns. */
function narrow(only) {
  const { argv } = process;
  const args = argv.slice(2, argv.includes("--") ? argv.indexOf("--") : undefined);
  const isPattern = (arg, at) => !/^[-!]/.test(arg) && !TAKES_VALUE.test(args[at - 1] ?? "");
  const patterns = args.filter(isPattern);
  const files = only.filter((file) => (patterns.length > 0 ? patterns : ["."]).some((each) => covers(each, file)));
  if (files.length === 0) return;
  const rest = args.filter((arg, at) => !isPattern(arg, at));
  const named = patterns.map((pattern) => resolve(pattern));
  const wanted = files.map((file) => (named.includes(file) ? relative(".", file) : asGlob(relative(".", file))));
  argv.splice(2, args.length, ...wanted, ...rest);
}

/** AVA runs any file that is named, even another tool's such as `index.test-d.ts`. A glob picks only among its own. */
function asGlob(path) {
  return path.replace(/[^\w./-]|.$/gu, (letter) =>
    /[\]^!]|\P{ASCII}/u.test(letter) ? "?".repeat(letter.length) : `[${letter}]`,
  );
}
