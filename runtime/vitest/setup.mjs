// Runs in a Vitest worker before each test file.
import { createRequire } from "node:module";
import { afterAll, afterEach, beforeEach, chai, expect } from "vitest";

const require = createRequire(import.meta.url);
const { observe } = require("../javascript/observe.cjs");

// Claiming the report here keeps test code from getting it. Only the main process records results.
require("../javascript/run.cjs").claimReport();

// An old Vitest tells `expect` of the file only once a test runs.
const file = expect.getState().testPath ?? globalThis.__vitest_worker__?.filepath;
let test;
const check = observe(globalThis, () => ({ file, test }));

beforeEach(({ task }) => {
  test = task.concurrent ? undefined : task.name;
});
afterEach(() => {
  test = undefined;
});
afterAll(() => check({ expect, chai }));
