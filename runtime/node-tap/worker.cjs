// Loaded first in the process of each of node-tap's test files.
const Module = require("node:module");
const { isMainThread } = require("node:worker_threads");

const ASSERTIONS = ["ok", "notOk", "equal", "not", "same", "strictSame", "match", "throws", "fail", "printResult"];

// A loader's hooks run in a thread of their own.
if (isMainThread && process.env.HEARSAY_RUN) guard(process.argv[1]);

function guard(file) {
  require("../javascript/guard-worker.cjs")(__filename, () => file);
  const guardFunctions = require("../javascript/guard-functions.cjs");
  const { tampered } = require("../javascript/observe.cjs");
  const { isOwn } = require("../javascript/run.cjs");
  const { spy } = require("../javascript/spy.cjs");
  const stackFiles = require("../javascript/stack-files.cjs");
  // node-tap ends its output as though the assertions that never ran did not exist.
  spy(process, "exit", () =>
    tampered({ by: stackFiles(undefined, 20).find(isOwn), action: "ends the test's process" }),
  );

  const { load } = Module.prototype;
  Module.prototype.load = function (path) {
    load.call(this, path);
    if (!/\/(lib)?tap\/lib\/test\.js$/.test(path)) return;
    // node-tap binds every method to each new test.
    const report = (facts) => facts.by?.includes("/node_modules/") || tampered(facts);
    process.on("exit", guardFunctions(this.exports.prototype, "node-tap's tests", ASSERTIONS, report));
  };
}
