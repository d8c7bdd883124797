const { stripVTControlCharacters } = require("node:util");
const describeError = require("../javascript/describe-error.cjs");

const FILE_ERRORS = ["hook-failed", "uncaught-exception", "unhandled-rejection", "internal-error"];
const FAILURE_TYPES = [
  [/^(Test timeout exceeded|Promise returned by test never resolved|`t\.end\(\)` was never called)/, "timeout"],
  [/^(Test finished without running any assertions|Test was expected to fail)/, "misuse"],
];
const UNFINISHED = { failureType: "timeout", error: { message: "The file's worker ended before the test did." } };

/** Records the results of one file's worker when it exits. */
module.exports = function recordResults(worker, file, report) {
  // A test that is declared and never selected has lost to an `.only` or to `--match`.
  const results = new Map();
  let fileError;
  report.file(file);
  worker.on("message", ({ ava: event }) => {
    const { type, title, err, skip, todo, knownFailing } = event ?? {};
    if (FILE_ERRORS.includes(type)) fileError ??= { error: errorOf(err) };
    else if (results.get(title)?.outcome === "failed") return;
    else if (type === "declared-test") results.set(title, { outcome: "skipped" });
    else if (type === "selected-test" && !skip && !todo) results.set(title, { outcome: "running" });
    else if (type === "test-passed") results.set(title, { outcome: knownFailing ? "skipped" : "passed" });
    else if (type === "test-failed") results.set(title, { outcome: "failed", ...failureOf(err) });
  });
  worker.once("exit", () => {
    const hasStarted = [...results.values()].some(({ outcome }) => outcome !== "skipped");
    for (const [title, result] of hasStarted || !fileError ? results : []) {
      const stopped = result.outcome === "running" && { outcome: "failed", ...(fileError ?? UNFINISHED) };
      report.result({ file, titles: [title], ...result, ...stopped });
    }
    if (fileError) report.result({ file, titles: [], outcome: "failed", ...fileError });
  });
};

function failureOf(err) {
  const lacksSnapshot = /snapshot/.test(err.assertion) && detailsOf(err) === "";
  const named = FAILURE_TYPES.find(([pattern]) => pattern.test(err.message))?.[1];
  return {
    error: errorOf(err),
    failureType: lacksSnapshot ? "noSnapshot" : err.improperUsage?.assertion ? "misuse" : named,
  };
}

/** AVA wraps whatever a test throws in an assertion error of its own, but keeps the stack, which starts with the cause. */
function errorOf(err) {
  const { stack = "", assertion = "" } = err;
  const [, name, code, message] = stack.split(/\n +at /)[0].match(/^(\w*Error)(?: \[(\w+)\])?: (.+)/ms) ?? [];
  if (name && (name !== "AssertionError" || code)) return describeError({ name, code, message, stack });
  if (err.type !== "ava" && !err.avaAssertionError) return describeError({ ...err, message: err.message ?? "" });
  const details = detailsOf(err);
  const text = [err.message || assertion, details].filter(Boolean).join("\n");
  return {
    ...describeError({ name: "AssertionError", message: text, stack }),
    foundNothing: /^(- )?'?undefined'?$/m.test(details),
  };
}

function detailsOf({ formattedDetails, values = formattedDetails }) {
  return stripVTControlCharacters((values ?? []).map(({ label, formatted }) => `${label}\n${formatted}`).join("\n"));
}
