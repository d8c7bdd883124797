// A Vitest reporter that records each test's result. It also narrows the run, and puts the guards into the workers.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";

// Vite evaluates this file, and must not evaluate these.
const require = createRequire(import.meta.url);
const { skipThresholds } = require("../coverage/adapt.cjs");
const describeError = require("../javascript/describe-error.cjs");
const { GUARDS_OFF, folder, settings, isWanted, note, remark, claimReport } = require("../javascript/run.cjs");

const RAW_IMPORT = /["'](\.[^"'?\n]{1,500})\?raw["']/g;

export default class Reporter {
  #report = claimReport();
  #vitest;

  onInit(vitest) {
    this.#vitest = vitest;
    vitest.config.snapshotOptions.updateSnapshot = "none";
    vitest.config.bail = 0;
    if (settings.only) {
      vitest.config.passWithNoTests = true;
      vitest.reportCoverage = async () => {};
    }
    if (vitest.coverageProvider) vitest.coverageProvider.checkThresholds = skipThresholds;
    if (!vitest.projects) remark(`This Vitest is older than 0.30, ${GUARDS_OFF}`);
    for (const project of vitest.projects ?? []) adaptProject(project);
    // With nothing to run, an old Vitest exits without a word to its reporters.
    process.once("exit", (code) => code === 0 && vitest.state.getFiles().length === 0 && this.onTestRunEnd());
  }

  onTestRunEnd() {
    const { state } = this.#vitest;
    const report = this.#report;
    this.#report = undefined;
    if (!report) return;
    for (const task of state.getFiles()) {
      const file = task.filepath;
      report.file(file);
      noteRawImports(file);
      const results = task.meta?.typecheck ? typeResultsOf(task) : resultsOf(task, [], task.projectName);
      for (const result of results) report.result({ file, ...result });
    }
    for (const error of state.getUnhandledErrors()) {
      const file = error?.VITEST_TEST_PATH;
      if (file) report.result({ file, titles: [], outcome: "failed", ...failureOf(error) });
    }
    report.finish();
  }

  /** The same event, before Vitest 3. */
  onFinished() {
    this.onTestRunEnd();
  }
}

function adaptProject(project) {
  const { config } = project;
  config.bail = 0;
  const filterFiles = project.filterFiles?.bind(project);
  if (filterFiles)
    project.filterFiles = (...args) => filterFiles(...args).filter((file) => isWanted(resolve(config.root, file)));
  if (config.browser?.enabled) return remark(`Some tests ran in a browser, ${GUARDS_OFF}`);
  config.setupFiles.unshift(writeSetupFile());
  (project.vite ?? project.server).config.server.fs.allow.push(folder);
}

/**
 * Only a file that Vite evaluates can import the project's "vitest". Vitest leaves Hearsay's own files to Node, since
 * they are installed under node_modules.
 */
function writeSetupFile() {
  const file = join(folder, `vitest-setup-${process.pid}.js`);
  const guard = JSON.stringify(require.resolve("./setup.cjs"));
  const code = `import { createRequire } from "node:module";
import * as vitest from "vitest";
createRequire(${guard})(${guard})(vitest, globalThis);`;
  writeFileSync(file, code);
  return file;
}

/** A file of type tests may assert outside any test, so it is a test itself. It may also be run, under the same names. */
function typeResultsOf(task) {
  const results = [...resultsOf(task, ["types"], task.projectName)];
  const own = results.find(({ titles }) => titles.length === 0) ?? { outcome: "passed" };
  return [{ ...own, titles: ["types"] }, ...results.filter(({ titles }) => titles.length > 0)];
}

function* resultsOf(task, titles, project) {
  const error = task.result?.errors?.[0];
  if (!task.tasks) {
    // Projects may run one file several times, in any order.
    yield { titles: project ? [project, ...titles] : titles, outcome: outcomeOf(task), ...failureOf(error, task) };
    return;
  }
  for (const child of task.tasks) yield* resultsOf(child, [...titles, child.name], project);
  if (error && !error.message?.startsWith("No test suite found"))
    yield { titles: [], outcome: "failed", ...failureOf(error) };
}

function outcomeOf({ result, fails }) {
  if (result?.state === "fail") return "failed";
  if (result?.state !== "pass" || fails) return "skipped";
  return result.retryCount > 0 ? "flaky" : "passed";
}

function failureOf(error, task) {
  if (!error) return {};
  const message = String(error.message);
  if (/^(Test|Hook) timed out in/.test(message)) return { error: describeError(error), failureType: "timeout" };
  if (error.name === "TypeCheckError") return { error: describeError(error), failureType: "types" };
  if (task?.fails || message.includes("Unexpected .only"))
    return { error: describeError(error), failureType: "misuse" };
  const lacksSnapshot =
    /^Snapshot .* mismatched/.test(message) && [undefined, "undefined", ""].includes(error.expected);
  // Vitest has mapped these frames back to the source.
  const stack = error.stacks?.map(({ file, line, column }) => `  at ${file}:${line}:${column}`).join("\n");
  return {
    error: describeError({ ...error, message, stack: stack || error.stack }),
    failureType: lacksSnapshot ? "noSnapshot" : undefined,
  };
}

/** Vite reads these files for the test, outside its process. */
function noteRawImports(file) {
  if (settings.watched.length === 0) return;
  for (const [, specifier] of readFileSync(file, "utf8").matchAll(RAW_IMPORT)) {
    const path = resolve(dirname(file), specifier);
    if (settings.watched.includes(path)) note({ kind: "read", file, by: file, path });
  }
}
