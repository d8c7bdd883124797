const { resolve } = require("node:path");
const { inspect } = require("node:util");
const describeError = require("../javascript/describe-error.cjs");
const { listResults, newTest, skipAssertion } = require("../javascript/test-tree.cjs");

/** The assertions that a file makes outside any subtest count as one test. */
const TOP_LEVEL = "(top level)";
const FAILURE_TYPES = [
  [/^(timeout!|test unfinished)/, "timeout"],
  [/^Snapshot file not found|^No snapshot/, "noSnapshot"],
];

/** Records the results of one file's process when it ends. `parser` is a new one from the project's tap-parser. */
module.exports = function recordResults(child, parser, file, report) {
  const root = follow(parser);
  report.file(file);
  child.stdout.on("data", (chunk) => parser.write(chunk));
  child.prependOnceListener("close", (code) => {
    parser.end();
    const { subtests, hasPassed, failure, hasThrown, isComplete } = root;
    const results = subtests.flatMap((test) => listResults(file, test));
    const isExplained = failure || results.some(({ outcome }) => outcome === "failed");
    const hasStopped = hasThrown || (!isExplained && (code !== 0 || !isComplete));
    if (hasStopped) results.push({ file, titles: [], outcome: "failed", ...failure });
    else if (failure || (hasPassed && isComplete)) results.push(...listResults(file, newTest(TOP_LEVEL, { failure })));
    for (const result of results) report.result(result);
  });
};

function follow(parser) {
  const test = newTest("");
  // A subtest comes before the test point that names it.
  let subtest;
  parser.on("child", (inner) => {
    subtest = follow(inner);
  });
  parser.on("assert", (point) => {
    const { ok, name = "", skip, todo, diag } = point;
    if (subtest) {
      const isExplained = subtest.failure || listResults("", subtest).at(-1).outcome === "failed";
      if (!ok && !isExplained) subtest.failure = failureOf(point);
      test.subtests.push(Object.assign(subtest, { title: name, isSkipped: Boolean(skip || todo) }));
    } else if (skip || todo) skipAssertion(test, name);
    else if (ok) test.hasPassed = true;
    else
      Object.assign(test, { failure: test.failure ?? failureOf(point), hasThrown: test.hasThrown || diag?.tapCaught });
    subtest = undefined;
  });
  parser.on("complete", ({ plan, count }) => {
    test.isComplete = plan.end - plan.start + 1 === count || count === 0;
  });
  return test;
}

function failureOf({ name: title = "", diag }) {
  const { type, tapCaught, code, diff, found, wanted, message, cause } = diag ?? {};
  const isThrown = tapCaught !== undefined || /Error$/.test(type);
  const stack = absoluteStack(cause?.stack ?? diag?.stack);
  const values = diff ?? (wanted === undefined ? "" : `expected: ${inspect(wanted)}\nactual: ${inspect(found)}`);
  const error = isThrown
    ? describeError({ name: type ?? "Error", code, message: message ?? title, stack })
    : describeError({ name: "AssertionError", message: `${title}\n${values}`.trim(), stack });
  // Older versions write `undefined` as null, and `ok` shows no value at all.
  const foundNothing =
    !isThrown && (diff ? /^\+"?undefined"?$/m.test(diff) : [undefined, null, "undefined"].includes(found));
  return {
    error: { ...error, foundNothing },
    failureType: FAILURE_TYPES.find(([pattern]) => pattern.test(title))?.[1],
  };
}

/** node-tap prints each frame without "at", and with a relative path. */
function absoluteStack(stack) {
  const places = String(stack ?? "").match(/[^\s(]+:\d+:\d+(?=\)?$)/gm) ?? [];
  const own = places.filter((place) => !/^(node:|internal\/)/.test(place));
  return own.map((place) => `    at ${place.startsWith("file:") ? place : resolve(place)}`).join("\n");
}
