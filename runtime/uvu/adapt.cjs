// uvu has no reporters and no events, so its tests are wrapped as each suite is queued.
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");
const describeError = require("../javascript/describe-error.cjs");
const guardFunctions = require("../javascript/guard-functions.cjs");
const { tampered } = require("../javascript/observe.cjs");
const { tests, entries, checks, position, fail, loadingFile, narrow } = require("../javascript/one-process.cjs");
const { spy } = require("../javascript/spy.cjs");
const stackFiles = require("../javascript/stack-files.cjs");
const { newTest } = require("../javascript/test-tree.cjs");

const ASSERTIONS = ["ok", "is", "equal", "not", "type", "instance", "match", "snapshot", "fixture", "throws"];

/** A suite is queued as `runner.bind(0, suite, name)`. An ES module offers no other way to reach it. */
exports.onGlobal = function onGlobal() {
  const library = stackFiles(onGlobal, 10).find((file) => file.includes("/uvu/dist/"));
  if (library) guardAssertions(library);
  spy(Function.prototype, "bind", ({ args: [self, suite, name] }) => {
    if (self === 0 && Array.isArray(suite?.bEach)) follow(suite, name);
  });
};

/** The command loads the files here, one at a time, or the first that fails to load would end the run. */
exports.onLoad = function onLoad({ exports: parser, filename }) {
  guardAssertions(filename);
  const { parse } = parser;
  parser.parse = async (folder, pattern, options) => {
    const found = await parse(folder, pattern, options);
    options.bail = false;
    const files = found.suites.map(({ file }) => file);
    entries.push(...narrow(files, "uvu"));
    for (const suite of found.suites.filter(({ file }) => entries.includes(file))) await load(suite, options);
    return { ...found, suites: [] };
  };
};

/** Only the CommonJS build of uvu/assert can be changed. */
function guardAssertions(uvuFile) {
  checks.push(guardFunctions(createRequire(uvuFile)("../assert/index.js"), "uvu/assert", ASSERTIONS, tampered));
}

async function load({ name, file }, options) {
  const group = [name];
  globalThis.UVU_DEFER = 1;
  globalThis.UVU_QUEUE ??= [];
  globalThis.UVU_INDEX = globalThis.UVU_QUEUE.push(group) - 1;
  try {
    if (options.require) require(file);
    else await import(pathToFileURL(file));
  } catch (error) {
    console.error(error);
    group.length = 1;
    failFile(file, error);
  }
}

function failFile(file, error) {
  fail(file, describeError(error));
  process.once("exit", () => {
    process.exitCode = 1;
  });
}

/** uvu has another name for the expected value, and `ok` does not keep the actual one. */
function errorOf(thrown) {
  const error = describeError(thrown);
  const { operator, actual, expects } = thrown ?? {};
  const foundNothing = operator === "ok" || (actual === "undefined" && expects !== undefined);
  return foundNothing ? { ...error, foundNothing } : error;
}

function follow(suite, name) {
  const file = loadingFile();
  const titled = (title, facts) => newTest(name ? `${name} > ${title}` : String(title), { file, ...facts });
  if (suite.only.length > 0) tests.push(...suite.tests.map((each) => titled(each.name, { isSkipped: true })));
  let last;
  for (const entry of [...suite.tests, ...suite.only]) {
    const { handler } = entry;
    entry.handler = async (state) => {
      last = titled(entry.name);
      tests.push(last);
      await run(handler, state, last);
      last.hasEnded = true;
    };
  }
  // uvu swallows the error of a `before` hook, and skips the suite.
  for (const kind of ["before", "bEach", "aEach", "after"]) {
    suite[kind] = suite[kind].map((hook) => (state) => run(hook, state, kind === "aEach" ? last : undefined));
  }

  async function run(handler, state, test) {
    Object.assign(position, { file, test });
    try {
      await handler(state);
    } catch (error) {
      if (test) test.failure ??= { error: errorOf(error) };
      else failFile(file, error);
      throw error;
    } finally {
      Object.assign(position, { file: undefined, test: undefined });
    }
  }
}
