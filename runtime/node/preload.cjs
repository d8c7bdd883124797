// Loaded first in every Node process of the test command. It acts only in those that run a test file.
const { executionAsyncResource } = require("node:async_hooks");
const fs = require("node:fs");
const { sep } = require("node:path");
const { isMainThread } = require("node:worker_threads");

if (isMainThread && process.env.HEARSAY_RUN && process.argv[1]) follow(process.argv[1]);

function follow(file) {
  const { settings, isWanted, note, claimReport, stopPreloading } = require("../javascript/run.cjs");
  const isRunnersChild = process.env.NODE_TEST_CONTEXT !== undefined;
  const isProjectScript = file.startsWith(settings.root + sep) && !file.includes(`${sep}node_modules${sep}`);
  if (!isRunnersChild && (!isProjectScript || process.execArgv.includes("--test"))) return;
  // Narrowing for commands that reach Node by its full path, and so pass by the launcher.
  if (isRunnersChild && !isWanted(file)) process.exit(0);

  const { observe, tampered } = require("../javascript/observe.cjs");
  if (isRunnersChild) {
    fs.writeSync(1, `${require("./file-marker.cjs")}${file}\n`);
    stopPreloading();
    delete process.env.HEARSAY_RUN;
    // Results are the parent's to report.
    claimReport();
    guardEvents(tampered);
  }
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
  function look({ args, caller }) {
    if (!args.flat().some(holdsEvent)) return;
    report({ by: caller(), deed: "prints events of node:test" });
  }
  spy(process.stdout, "write", look);
  for (const name of ["write", "writeSync", "writev", "writevSync", "writeFileSync", "appendFileSync"]) {
    spy(fs, name, (call) => [1, "/dev/stdout"].includes(call.args[0]) && look(call));
  }
  require("node:module").syncBuiltinESMExports();
}

function holdsEvent(chunk) {
  const isData = typeof chunk === "string" || ArrayBuffer.isView(chunk);
  const bytes = Buffer.from(isData ? chunk : "", "latin1");
  return bytes.includes(0xff) && bytes.includes("test:pass");
}
