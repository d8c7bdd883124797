// For Tape and uvu, which are libraries: all test files share one process, and any script can be the entry.
const { readFileSync } = require("node:fs");
const describeError = require("./describe-error.cjs");
const { observe } = require("./observe.cjs");
const { settings, isOwn, claimReport, stopPreloading } = require("./run.cjs");
const stackFiles = require("./stack-files.cjs");
const { listResults } = require("./test-tree.cjs");

const UNENDED = { failureType: "timeout", error: { message: "The process ended before the test did." } };

/** The outermost tests that have started. Each has a `file`, and `hasEnded` once it has. */
const tests = [];
/** Each file's failure outside any test. */
const fileErrors = new Map();
/** The files that the tool was told to load. */
const entries = [];
/** Checks of the guards, to make at the end. */
const checks = [];
/** What is running: a `file`, and a `test` if there is one. */
const position = {};

stopPreloading();
delete process.env.HEARSAY_RUN;
const report = claimReport();
checks.push(observe(globalThis, () => ({ file: position.file ?? loadingFile(), test: position.test?.title })));

process.on("uncaughtExceptionMonitor", (thrown) => {
  if (process.listenerCount("uncaughtException") > 0) return;
  const error = describeError(thrown);
  if (position.test) position.test.failure ??= { error };
  // Nothing says whose error it is, and it has stopped them all.
  else for (const file of [...(entries.length > 0 ? entries : [script()]), ...(settings.only ?? [])]) fail(file, error);
});

process.on("exit", () => {
  for (const check of checks) check();
  for (const file of entries) report?.file(file);
  for (const test of tests) for (const result of listResults(test.file, failUnended(test))) report?.result(result);
  for (const [file, error] of fileErrors) report?.result({ file, titles: [], outcome: "failed", error });
  report?.finish();
});

function fail(file, error) {
  if (!fileErrors.has(file)) fileErrors.set(file, error);
}

function failUnended(test) {
  if (!test.hasEnded) test.failure ??= test.explainStall?.() ?? UNENDED;
  test.subtests.forEach(failUnended);
  return test;
}

/** The project's file whose top level is running. A test belongs to that file, even if a helper declares it. */
function loadingFile() {
  const files = stackFiles(loadingFile, 100);
  const loader = files.findIndex((file) => file.startsWith("node:internal/modules/"));
  return files.slice(0, loader < 0 ? undefined : loader).findLast(isOwn) ?? files.find(isOwn) ?? script();
}

function script() {
  return process.mainModule?.filename ?? process.argv[1];
}

/**
 * The `files` that a narrowed run has to load. One that does not import the `tool` may be a set-up for the others. If
 * a wanted file is not among them, any of them may be what loads it.
 */
function narrow(files, tool) {
  const { only } = settings;
  if (!only?.every((file) => files.includes(file))) return files;
  return files.filter((file) => only.includes(file) || !new RegExp(`["']${tool}["']`).test(readFileSync(file, "utf8")));
}

module.exports = Object.freeze({ tests, entries, checks, position, fail, loadingFile, narrow });
