// Listens to Mocha's runner beside the project's own reporter, since Mocha takes only one.
const { existsSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join, resolve } = require("node:path");
const describeError = require("../javascript/describe-error.cjs");
const changeFlags = require("../javascript/flags.cjs");
const guardFunctions = require("../javascript/guard-functions.cjs");
const { observe, tampered } = require("../javascript/observe.cjs");
const { isWanted, claimReport, stopPreloading } = require("../javascript/run.cjs");
const recordResults = require("./results.cjs");

exports.onStart = function onStart(home) {
  changeFlags(["--parallel", "-p", "--bail", "-b", "--watch", "-w"], ["--no-parallel", "--no-bail"]);
  const Mocha = require(["lib/mocha.cjs", "lib/mocha.js"].map((file) => join(home, file)).find(existsSync));
  const { loadFilesAsync, run } = Mocha.prototype;
  const report = claimReport();
  const unloadable = new Set();
  const position = { file: "" };
  const checks = [
    guardFunctions(Mocha.Runner.prototype, "Mocha's runner", ["emit", "fail", "runTest", "runTests"], tampered),
    guardFunctions(Mocha.Runnable.prototype, "Mocha's tests", ["run"], tampered),
  ];

  // One file at a time, or the first that fails to load would end the run without a result.
  Mocha.prototype.loadFilesAsync = async function (...args) {
    // This cannot happen earlier, because Mocha starts itself again when it is given flags for Node.
    stopPreloading();
    delete process.env.HEARSAY_RUN;
    this.suite.once("pre-require", () => checks.push(observe(globalThis, () => position)));
    const { files } = this;
    for (const file of files.map((each) => resolve(each))) {
      position.file = file;
      this.files = [file];
      if (isWanted(file)) report.file(file);
      await loadFilesAsync.apply(this, args).catch((error) => {
        if (!isWanted(file)) return;
        console.error(error);
        unloadable.add(file);
        report.result({ file, titles: [], outcome: "failed", error: describeError(error) });
      });
    }
    this.files = files;
  };

  Mocha.prototype.run = function (done) {
    // Every file is loaded, because any may hold root hooks or globals that the wanted ones need.
    keepTests(this.suite, (file) => isWanted(file) && !unloadable.has(file));
    // Mocha would shorten the paths in stack traces, which are needed to tell why a test failed.
    this.fullTrace(true);
    const runner = run.call(this, (failures) => done?.(failures + unloadable.size));
    recordResults(runner, report, position);
    runner.once("end", () => {
      const chai = loadedChai();
      for (const check of checks) check({ chai });
      report.finish();
    });
    return runner;
  };
};

function keepTests(suite, isKept) {
  const keeps = ({ file }) => !file || isKept(resolve(file));
  suite.tests = suite.tests.filter(keeps);
  suite._onlyTests = suite._onlyTests.filter(keeps);
  suite._onlySuites = suite._onlySuites.filter(keeps);
  for (const child of suite.suites) keepTests(child, isKept);
}

function loadedChai() {
  try {
    return createRequire(resolve("package.json"))("chai");
  } catch {
    // The project has no Chai, or one that this Node can only import.
    return undefined;
  }
}
