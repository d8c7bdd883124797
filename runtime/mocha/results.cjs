const { resolve } = require("node:path");
const describeError = require("../javascript/describe-error.cjs");

/** Returns a map that fills with the results of a Mocha runner, and keeps `position` at the test that is running. */
module.exports = function recordResults(runner, position) {
  // A test that has passed can still fail, as by calling `done` twice.
  const results = new Map();
  function record(runnable, outcome, error) {
    const { file = position.file } = runnable;
    const titles = runnable.type === "test" ? titlesOf(runnable) : [];
    const failure = error && {
      error: describeError(error),
      failureType:
        error.code === "ERR_MOCHA_TIMEOUT" || /^Timeout of \d+ms/.test(error.message) ? "timeout" : undefined,
    };
    if (results.get(runnable)?.outcome === "failed") return;
    results.set(runnable, { file: resolve(file), titles, outcome, ...failure });
  }

  runner.on("suite", ({ file }) => Object.assign(position, file && { file: resolve(file) }, { test: undefined }));
  runner.on("test", ({ file, title }) => Object.assign(position, file && { file: resolve(file) }, { test: title }));
  runner.on("test end", () => Object.assign(position, { test: undefined }));
  runner.on("pass", (test) => record(test, test.currentRetry() > 0 ? "flaky" : "passed"));
  runner.on("pending", (test) => record(test, "skipped"));
  // The tests after a failed hook get no result, so the failure is recorded for the whole file.
  runner.on("fail", (runnable, error) => record(runnable, "failed", error));
  return results;
};

/** A file that throws inside `describe` leaves its suite open, and later files' tests land in it. */
function titlesOf({ title, parent, file }) {
  return parent && !parent.root && parent.file === file ? [...titlesOf(parent), title] : [title];
}
