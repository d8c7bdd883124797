// Listens to each of Tape's tests, so it does not matter what starts Tape or where its output is piped.
const { createRequire } = require("node:module");
const { join, resolve } = require("node:path");
const { inspect } = require("node:util");
const describeError = require("../javascript/describe-error.cjs");
const guardFunctions = require("../javascript/guard-functions.cjs");
const { tampered } = require("../javascript/observe.cjs");
const { tests, entries, checks, position, loadingFile, narrow } = require("../javascript/one-process.cjs");
const { newTest, skipAssertion } = require("../javascript/test-tree.cjs");

const TAKES_VALUE = /^(-r|-i|--(require|import|ignore|ignore-pattern))$/;
const UNFINISHED = /^test exited without ending|timed out after \d+ms$/;

exports.onStart = function onStart(home) {
  const glob = createRequire(join(home, "package.json"))("glob");
  const args = process.argv.slice(2);
  const isOperand = (arg, at) => !arg.startsWith("-") && !TAKES_VALUE.test(args[at - 1] ?? "");
  const paths = args.filter(isOperand).flatMap((arg) => (glob.hasMagic(arg) ? glob.sync(arg) : arg));
  const files = paths.map((path) => require.resolve(resolve(path)));
  entries.push(...narrow(files, "tape"));
  if (entries.length === files.length) return;
  process.argv.splice(2, args.length, ...entries, ...args.filter((arg, at) => !isOperand(arg, at)));
};

/** Every harness hands its outermost tests to `Results`. */
exports.onLoad = function onLoad({ exports: Results }, home) {
  const { prototype } = require(join(home, "lib/test.js"));
  // Tape binds every method to each new test.
  const report = (facts) => facts.by?.includes("/node_modules/") || tampered(facts);
  checks.push(guardFunctions(prototype, "Tape's tests", Object.keys(prototype), report));

  const { push } = Results.prototype;
  Results.prototype.push = function (t) {
    follow(t, position.file ?? loadingFile(), tests);
    return push.call(this, t);
  };
};

function follow(t, file, siblings, parent) {
  const test = newTest(String(t.name), { file, explainStall: () => missedPlan(t) });
  t.once("prerun", () => {
    test.isSkipped = Boolean(t._skip || t._todo);
    siblings.push(test);
    Object.assign(position, { file, test });
  });
  t.once("end", () => {
    test.hasEnded = true;
    Object.assign(position, { file: parent?.file, test: parent });
  });
  t.on("test", (subtest) => follow(subtest, file, test.subtests, test));
  t.on("result", (result) => {
    if (typeof result === "string") return;
    if (result.skip || result.todo) skipAssertion(test, String(result.name));
    else if (result.ok) test.hasPassed = true;
    else test.failure ??= failureOf(result);
  });
  surviveThrow(t);
}

/** Tape lets an error in one test end the process, which would leave the later tests without a result. */
function surviveThrow(t) {
  const { run } = t;
  t.run = function () {
    try {
      run.call(this);
    } catch (error) {
      if (process.listenerCount("uncaughtException") > 0) throw error;
      t.emit("result", { ok: false, name: String(error), operator: "error", error });
      if (!t.calledEnd) t.end();
    }
  };
}

function failureOf(result) {
  const { name, operator, error, actual, expected } = result;
  if (["error", "throws"].includes(operator) && error?.stack) return { error: describeError(error) };
  const values = "expected" in result ? `\nexpected: ${inspect(expected)}\nactual: ${inspect(actual)}` : "";
  const { stack } = error?.stack ? error : { stack: `    at ${result.at}` };
  const compared = "actual" in result && operator !== "throws" && { actual, expected };
  return {
    error: describeError({ name: "AssertionError", message: `${name}${values}`, stack, ...compared }),
    failureType: operator === "fail" && UNFINISHED.test(name) ? "timeout" : undefined,
  };
}

/** Tape itself says this only after the results have been written. */
function missedPlan({ _plan: plan, assertCount }) {
  const message = `The test planned ${plan} assertions and made ${assertCount}.`;
  return plan > assertCount ? { error: { name: "AssertionError", message } } : undefined;
}
