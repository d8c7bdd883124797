// Listens to Mocha's runner beside the project's own reporter, since Mocha takes only one.
const { createRequire } = require("node:module");
const { resolve } = require("node:path");
const describeError = require("../javascript/describe-error.cjs");
const changeFlags = require("../javascript/flags.cjs");
const guardFunctions = require("../javascript/guard-functions.cjs");
const majorVersion = require("../javascript/major-version.cjs");
const { observe, tampered } = require("../javascript/observe.cjs");
const { isWanted, claimReport, stopPreloading } = require("../javascript/run.cjs");
const recordResults = require("./results.cjs");

exports.onStart = function onStart(home) {
  changeFlags(["--parallel", "-p", "--watch", "-w"], majorVersion(home) >= 8 ? ["--no-parallel"] : []);
};

exports.onLoad = function onLoad({ exports: Mocha }) {
  const report = claimReport();
  if (!report) return;
  const { loadFiles, loadFilesAsync, run } = Mocha.prototype;
  const unloadable = new Set();
  const position = { file: "" };
  const checks = [
    guardFunctions(Mocha.Runner.prototype, "Mocha's runner", ["emit", "fail", "runTest", "runTests"], tampered),
    guardFunctions(Mocha.Runnable.prototype, "Mocha's tests", ["run"], tampered),
  ];

  /** Gives Mocha one file at a time, or the first that fails to load would end the run without a result. */
  function* eachFile(mocha) {
    // This cannot happen earlier, because Mocha starts itself again when it is given flags for Node.
    stopPreloading();
    delete process.env.HEARSAY_RUN;
    mocha.bail(false);
    mocha.suite.once("pre-require", () => checks.push(observe(globalThis, () => position)));
    const { files } = mocha;
    for (const file of files.map((each) => resolve(each))) {
      position.file = file;
      mocha.files = [file];
      if (isWanted(file)) report.file(file);
      yield file;
    }
    mocha.files = files;
    // Every file is loaded, because any may hold root hooks or globals that the wanted ones need.
    keepTests(mocha.suite, (file) => isWanted(file) && !unloadable.has(file));
  }

  function failedToLoad(file, error) {
    if (!isWanted(file)) return;
    console.error(error);
    unloadable.add(file);
    report.result({ file, titles: [], outcome: "failed", error: describeError(error) });
  }

  Mocha.prototype.loadFiles = function (done) {
    for (const file of eachFile(this)) {
      try {
        loadFiles.call(this);
      } catch (error) {
        failedToLoad(file, error);
      }
    }
    done?.();
  };

  if (loadFilesAsync) {
    Mocha.prototype.loadFilesAsync = async function (...args) {
      for (const file of eachFile(this)) {
        await loadFilesAsync.apply(this, args).catch((error) => failedToLoad(file, error));
      }
    };
  }

  // Workers would run the tests out of the guards' sight.
  Mocha.prototype.parallelMode = function () {
    return this;
  };

  Mocha.prototype.run = function (done) {
    // Mocha would shorten the paths in stack traces, which are needed to tell why a test failed.
    this.fullTrace(true);
    const runner = run.call(this, (failures) => done?.(failures + unloadable.size));
    const results = recordResults(runner, position);
    function finish() {
      for (const result of results.values()) report.result(result);
      const chai = loadedChai();
      for (const check of checks) check({ chai });
      report.finish();
    }
    // With no tests, an old Mocha has ended by now. A wrapper's own listener may end the process.
    if (runner.total === 0) finish();
    runner.prependOnceListener("end", finish);
    return runner;
  };
};

function keepTests(suite, isKept) {
  const keeps = ({ file }) => !file || isKept(resolve(file));
  suite.tests = suite.tests.filter(keeps);
  suite._onlyTests = suite._onlyTests?.filter(keeps);
  suite._onlySuites = suite._onlySuites?.filter(keeps);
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
