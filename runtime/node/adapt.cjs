// node:test is part of Node, so any script may use it. Its reporter travels in NODE_OPTIONS.
const { executionAsyncResource } = require("node:async_hooks");
const fs = require("node:fs");
const { resolve } = require("node:path");
const { isWanted, isOwn, note, claimReport, stopPreloading } = require("../javascript/run.cjs");

/** In a process that node:test has started for one file. */
exports.onTestFile = function onTestFile(file) {
  // A command that calls Node by its full path bypasses the launcher, so unwanted files are stopped here.
  if (!isWanted(file)) process.exit(0);
  fs.writeSync(1, `${require("./file-marker.cjs")}${file}\n`);
  stopPreloading();
  delete process.env.HEARSAY_RUN;
  // Claiming the report here keeps test code from getting it. Only the parent process records results.
  claimReport();
  guardTests(file);
  guardEvents(require("../javascript/observe.cjs").tampered);
};

/** In a process of no known tool. It may call `run()`, and one of the project's own scripts may be a test file. */
exports.onScript = function onScript(file) {
  if (process.execArgv.includes("--test")) return;
  adaptRun(require("node:test"));
  if (isOwn(file)) guardTests(file);
};

/** `run()` takes no reporter from NODE_OPTIONS. Its stream is the caller's to read, but also emits each event. */
function adaptRun(nodeTest) {
  const { run } = nodeTest;
  let report;
  nodeTest.run = (options = {}) => {
    report ??= claimReport();
    if (!report) return run(options);
    const files = options.files?.filter((file) => isWanted(resolve(options.cwd ?? ".", file)));
    const stream = run({ ...options, files, watch: false });
    const record = require("./results.cjs")(report);
    for (const type of ["test:stdout", "test:start", "test:pass", "test:fail"]) {
      stream.on(type, (data) => record(type, data));
    }
    // Only the plan of the whole run has no file.
    stream.on("test:plan", ({ nesting, file }) => nesting === 0 && !file && report.finish());
    return stream;
  };
}

function guardTests(file) {
  const { observe, tampered } = require("../javascript/observe.cjs");
  const describeError = require("../javascript/describe-error.cjs");
  process.on("uncaughtExceptionMonitor", (error) => note({ kind: "crash", file, error: describeError(error) }));
  // Until its first `await`, the current resource is the running test.
  process.on(
    "exit",
    observe(globalThis, () => ({ file, test: executionAsyncResource().name })),
  );
  const guardFunctions = require("../javascript/guard-functions.cjs");
  process.on("exit", guardFunctions(require("node:test"), "node:test", ["test", "it", "describe", "suite"], tampered));
}

/** A test file's process sends its events as serialised bytes on stdout, where any code could add to them. */
function guardEvents(report) {
  const { spy } = require("../javascript/spy.cjs");
  function checkWrite({ args, caller }) {
    if (!args.flat().some(containsTestEvent)) return;
    report({ by: caller(), action: "prints events of node:test" });
  }
  spy(process.stdout, "write", checkWrite);
  for (const name of ["write", "writeSync", "writev", "writevSync", "writeFileSync", "appendFileSync"]) {
    spy(fs, name, (call) => [1, "/dev/stdout"].includes(call.args[0]) && checkWrite(call));
  }
  require("node:module").syncBuiltinESMExports();
}

function containsTestEvent(chunk) {
  const isData = typeof chunk === "string" || ArrayBuffer.isView(chunk);
  const bytes = Buffer.from(isData ? chunk : "", "latin1");
  return bytes.includes(0xff) && bytes.includes("test:pass");
}
