// Loaded first in every Node process of the test command. It acts only in those that run a test file.
const { writeSync } = require("node:fs");
const { sep } = require("node:path");
const { isMainThread } = require("node:worker_threads");

if (isMainThread && process.env.HEARSAY_RUN && process.argv[1]) observe(process.argv[1], require("./run.cjs"));

function observe(file, { settings, record, describeError, FILE_MARKER }) {
  const isRunnersChild = process.env.NODE_TEST_CONTEXT !== undefined;
  const isProjectScript = file.startsWith(settings.root + sep) && !file.includes(`${sep}node_modules${sep}`);
  if (!isRunnersChild && (!isProjectScript || process.execArgv.includes("--test"))) return;

  if (isRunnersChild) {
    // Narrowing for commands that reach Node by its full path, and so pass by the launcher.
    if (settings.only && !settings.only.includes(file)) process.exit(0);
    writeSync(1, `${FILE_MARKER}${file}\n`);
    restoreEnvironment(settings);
  }
  process.on("uncaughtExceptionMonitor", (error) => record({ kind: "crash", file, error: describeError(error) }));
  require("./guard-assertions.cjs")((facts) => record({ kind: "tampering", file, ...facts }));
  require("./watch-reads.cjs")(settings.watched, (facts) => record({ kind: "read", file, ...facts }));
}

/** The programs that a test starts must run as they would without Hearsay. */
function restoreEnvironment({ nodeOptions, shims }) {
  const { env } = process;
  env.NODE_OPTIONS = env.NODE_OPTIONS.replace(nodeOptions, "").trim();
  if (env.NODE_OPTIONS === "") delete env.NODE_OPTIONS;
  if (env.PATH) env.PATH = env.PATH.replace(`${shims}:`, "");
  delete env.HEARSAY_RUN;
  delete env.HEARSAY_NODE_OPTIONS;
}
