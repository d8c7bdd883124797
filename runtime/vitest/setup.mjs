// Runs in a Vitest worker before each test file.
import { createRequire } from "node:module";
import { afterAll, afterEach, beforeEach, chai, expect } from "vitest";

const require = createRequire(import.meta.url);
const { observe } = require("../javascript/observe.cjs");

// Results are the main process's to report.
require("../javascript/run.cjs").claimReport();

const file = expect.getState().testPath;
let test;
const check = observe(globalThis, () => ({ file, test }));

beforeEach(({ task }) => {
  test = task.concurrent ? undefined : task.name;
});
afterEach(() => {
  test = undefined;
});
afterAll(() => check({ expect, chai }));
