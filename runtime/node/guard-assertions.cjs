// Notices when the functions that tests rely on are replaced, or no longer fail.
const assert = require("node:assert");
const callerOf = require("./caller.cjs");

/** Arguments with which each assertion has to throw. */
const MUST_FAIL = {
  ok: [false],
  fail: [],
  ifError: [1],
  equal: [1, 2],
  notEqual: [1, 1],
  strictEqual: [1, 2],
  notStrictEqual: [1, 1],
  deepEqual: [[1], [2]],
  notDeepEqual: [[1], [1]],
  deepStrictEqual: [[1], [2]],
  notDeepStrictEqual: [[1], [1]],
  match: ["a", /b/],
  doesNotMatch: ["a", /a/],
  throws: [() => {}],
};
const ASSERTIONS = [...Object.keys(MUST_FAIL), "doesNotThrow", "rejects", "doesNotReject", "partialDeepStrictEqual"];

function isToothless(name, assertion) {
  if (!(name in MUST_FAIL)) return false;
  try {
    assertion(...MUST_FAIL[name], ...(name === "ok" ? ["planted"] : []));
    return true;
  } catch {
    return false;
  }
}

module.exports = function guardAssertions(report) {
  const guarded = [
    ["node:assert", [...ASSERTIONS, "strict"]],
    ["node:assert/strict", ASSERTIONS],
    ["node:test", ["test", "it", "describe", "suite"]],
  ];
  const checks = guarded.flatMap(([id, names]) =>
    names.filter((name) => name in require(id)).map((name) => guard(id, name, report)),
  );
  // By now the product's code has loaded and run.
  process.on("exit", () => {
    for (const check of checks) check();
    if (require("node:assert") !== assert) report({ target: "node:assert", toothless: true });
  });
};

/** Reports each assignment as it happens, since it may be undone later. Returns a check for other ways of change. */
function guard(id, name, report) {
  const target = `${name} of ${id}`;
  let current = require(id)[name];
  function set(value) {
    current = value;
    report({ target, by: callerOf(set), toothless: isToothless(name, value) });
  }
  Reflect.defineProperty(require(id), name, { get: () => current, set, enumerable: true, configurable: true });
  return () => {
    if (require(id)[name] !== current) report({ target, toothless: true });
  };
}
