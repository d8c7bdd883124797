// A Jest reporter that records each test's result.
const { stripVTControlCharacters } = require("node:util");
const describeError = require("../javascript/describe-error.cjs");
const { claimReport, stopPreloading } = require("../javascript/run.cjs");

const report = claimReport();
let hasStarted = false;

// With nothing to run, Jest starts no reporter.
process.once("exit", (code) => {
  if (!hasStarted && code === 0) report.finish();
});

module.exports = class Reporter {
  constructor() {
    hasStarted = true;
    stopPreloading();
  }

  onTestStart({ path }) {
    report.file(path);
  }

  onTestResult({ path: file }, { testResults, testExecError, displayName }) {
    for (const test of testResults) {
      // Projects may run one file several times, in any order.
      const titles = [...(displayName ? [displayName.name ?? displayName] : []), ...test.ancestorTitles, test.title];
      report.result({ file, titles, outcome: outcomeOf(test), ...(test.status === "failed" && failureOf(test)) });
    }
    if (!testExecError || /must contain at least one test/.test(testExecError.message)) return;
    const { message, stack } = testExecError;
    report.result({
      file,
      titles: [],
      outcome: "failed",
      error: { ...errorIn(stack || message), ...(message && { message: describeError({ message }).message }) },
    });
  }

  onRunComplete() {
    report.finish();
  }
};

function outcomeOf({ status, failing, invocations }) {
  if (status === "failed") return "failed";
  if (status !== "passed" || failing) return "skipped";
  return invocations > 1 ? "flaky" : "passed";
}

function failureOf({ failureMessages: [text = ""], failing }) {
  const error = errorIn(text);
  if (/^thrown: "Exceeded timeout|Async callback was not invoked within/.test(error.message))
    return { error, failureType: "timeout" };
  if (/snapshot was not written/.test(error.message)) return { error, failureType: "noSnapshot" };
  return { error, failureType: failing ? "misuse" : undefined };
}

/** Only an error's printed stack survives the way from a worker. */
function errorIn(printed) {
  const stack = stripVTControlCharacters(String(printed));
  const [, name = "Error", message] = stack.split(/\n +at /)[0].match(/^(?:(\w*Error)(?: \[\w+\])?: )?(.*)/s);
  // A matcher for throws prints the stack of what it caught, which then tells the cause.
  const isAssertion = /^(expect|assert)\b/.test(message) && !/^.*(Throw|throws|resolves|rejects)/.test(message);
  const foundNothing = /^Received( has value)?: +"?undefined"?$|^Received:\n +"?undefined"?$/m.test(message);
  return { ...describeError({ name: isAssertion ? "AssertionError" : name, message, stack }), foundNothing };
}
