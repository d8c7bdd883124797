const describeError = require("./describe-error.cjs");
const { observe } = require("./observe.cjs");
const { note, claimReport } = require("./run.cjs");

/** Guards a process or thread that a tool has started for one test file, with `--require` for the file `preload`. */
module.exports = function guardWorker(preload, findFile) {
  // What the tests start, with these flags and variables, is not guarded.
  process.execArgv = process.execArgv.filter((arg) => arg !== `--require=${preload}`);
  delete process.env.HEARSAY_RUN;
  // Claiming the report here keeps test code from getting it. Only the tool's own process records results.
  claimReport();
  process.on("uncaughtExceptionMonitor", (error) =>
    note({ kind: "crash", file: findFile(), error: describeError(error) }),
  );
  const check = observe(globalThis, () => ({ file: findFile() }));
  process.on("exit", () => check());
};
