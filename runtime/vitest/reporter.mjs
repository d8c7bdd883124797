// A Vitest reporter that records each test's result. It also narrows the run, and puts the guards into the workers.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

// Vite evaluates this file, and must not evaluate these.
const require = createRequire(import.meta.url);
const describeError = require("../javascript/describe-error.cjs");
const { settings, isWanted, note, claimReport } = require("../javascript/run.cjs");

const SETUP = resolve(fileURLToPath(import.meta.url), "../setup.mjs");
const RAW_IMPORT = /["'](\.[^"'?\n]{1,500})\?raw["']/g;

export default class Reporter {
  #report = claimReport();
  #vitest;

  onInit(vitest) {
    this.#vitest = vitest;
    vitest.config.snapshotOptions.updateSnapshot = "none";
    if (settings.only) vitest.config.passWithNoTests = true;
    for (const project of vitest.projects) {
      const filterFiles = project.filterFiles.bind(project);
      project.filterFiles = (...args) =>
        filterFiles(...args).filter((file) => isWanted(resolve(project.config.root, file)));
      if (project.config.browser?.enabled) continue;
      project.config.setupFiles.unshift(SETUP);
      (project.vite ?? project.server).config.server.fs.allow.push(dirname(SETUP));
    }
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
      for (const result of resultsOf(task, [], task.projectName)) report.result({ file, ...result });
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
