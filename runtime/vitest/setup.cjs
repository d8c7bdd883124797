const { observe } = require("../javascript/observe.cjs");
const { claimReport } = require("../javascript/run.cjs");

/** Runs in a Vitest worker before each test file. It is given the project's own "vitest", and the file's globals. */
module.exports = function guardFile({ afterAll, afterEach, beforeEach, chai, expect }, realm) {
  // Claiming the report here keeps test code from getting it. Only the main process records results.
  claimReport();

  // An old Vitest tells `expect` of the file only once a test runs.
  const file = expect.getState().testPath ?? realm.__vitest_worker__?.filepath;
  let test;
  const check = observe(realm, () => ({ file, test }));

  beforeEach(({ task }) => {
    test = task?.concurrent ? undefined : task?.name;
  });
  afterEach(() => {
    test = undefined;
  });
  afterAll(() => check({ expect, chai }));
};
