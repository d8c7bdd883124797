// Notices when assertions are replaced, or no longer fail.
const assert = require("node:assert");
const guardFunctions = require("./guard-functions.cjs");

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

const MATCHERS_MUST_FAIL = {
  toBe: [1, 2],
  toEqual: [[1], [2]],
  toStrictEqual: [[1], [2]],
  toMatchObject: [{ a: 1 }, { a: 2 }],
  toBeCloseTo: [1, 2],
  toBeTruthy: [false],
  toBeFalsy: [true],
  toBeDefined: [undefined],
  toBeUndefined: [1],
  toBeNull: [1],
  toBeGreaterThan: [1, 2],
  toBeLessThan: [2, 1],
  toContain: [[1], 2],
  toHaveLength: [[1], 2],
  toMatch: ["a", /b/],
  toThrow: [() => {}],
};

function passes(assertion) {
  try {
    assertion();
    return true;
  } catch {
    return false;
  }
}

function cannotFail(name, assertion) {
  return name in MUST_FAIL && passes(() => assertion(...MUST_FAIL[name], ...(name === "ok" ? ["planted"] : [])));
}

/** Returns a check to make once the product's code has loaded and run. */
exports.guardAssert = function guardAssert(report) {
  const checks = [
    guardFunctions(assert, "node:assert", [...ASSERTIONS, "strict"], report, cannotFail),
    guardFunctions(assert.strict, "node:assert/strict", ASSERTIONS, report, cannotFail),
  ];
  return () => {
    for (const check of checks) check();
    if (require("node:assert") !== assert) report({ action: "replaces node:assert", isCertain: true });
  };
};

/**
 * Checks that false assertions still throw in Jest's or Vitest's `expect` and in Chai, which have too many functions to
 * guard one by one.
 */
exports.tryFalseClaims = function tryFalseClaims({ expect, chai }, report) {
  const claims = {};
  for (const [name, [actual, ...rest]] of Object.entries(expect ? MATCHERS_MUST_FAIL : {})) {
    claims[`expect().${name}`] = () => expect(actual)[name](...rest);
  }
  for (const name of chai ? ["equal", "strictEqual", "deepEqual"] : []) {
    claims[`Chai's assert.${name}`] = () => chai.assert[name](...MUST_FAIL[name]);
  }
  for (const name of chai ? ["equal", "eql"] : []) {
    claims[`Chai's expect().to.${name}`] = () => chai.expect(1).to[name](2);
  }
  const disarmed = Object.keys(claims).find((name) => passes(claims[name]));
  if (disarmed) report({ action: `keeps ${disarmed} from failing`, isCertain: true });
};
