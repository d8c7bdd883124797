// Loading this file puts the guards into a process that is about to run tests. They share it with the code that they
// watch, so code written against them can get past. They do not see a matcher that is rigged for one value, or changes
// to the inner state of Jest or Vitest.
const { syncBuiltinESMExports } = require("node:module");
const { guardAssert, tryFalseClaims } = require("./guard-assertions.cjs");
const guardFunctions = require("./guard-functions.cjs");
const { folder, settings, note } = require("./run.cjs");

const TEST_GLOBALS = ["test", "it", "specify", "describe", "context", "suite", "expect"];

let currentTest = () => ({ file: "" });
const tampered = (facts) => note({ kind: "tampering", ...facts });
const read = (facts) => note({ kind: "read", ...currentTest(), ...facts });

const checkAssert = guardAssert(tampered);
const watchFunctions = require("./watch-reads.cjs")(settings.watched, read);
require("./guard-report.cjs")(folder, tampered);
syncBuiltinESMExports();

/**
 * Guards the tests of one realm (one `globalThis`). `locate` gives the `file` that is running, and the `test` if there
 * is one. Returns a check to make on the assertion libraries after the tests.
 */
function observe(realm, locate) {
  currentTest = locate;
  watchFunctions(realm);
  const checkGlobals = guardFunctions(realm, "the test globals", TEST_GLOBALS, tampered);
  return (libraries = {}) => {
    checkAssert();
    checkGlobals();
    tryFalseClaims(libraries, tampered);
  };
}

module.exports = Object.freeze({ observe, tampered, read });
