// Runs in each test file's realm, before the project's own set-up files.
const { afterAll, afterEach, beforeEach, expect } = global.expect ? global : require("@jest/globals");

// Jest's `require` would load a copy per file, and apply the project's mocks and transforms to it.
// biome-ignore lint/style/useNodejsImportProtocol: old versions of Jest do not know the prefix.
const { mainModule } = require("vm").runInThisContext("process");
const { observe } = mainModule.require(`${__dirname}/../javascript/observe.cjs`);

// Claiming the report here keeps test code from getting it. Only the reporter records results.
mainModule.require(`${__dirname}/../javascript/run.cjs`).claimReport();
delete process.env.HEARSAY_RUN;

const file = expect.getState().testPath;
let test;
const check = observe(global, () => ({ file, test }));

beforeEach(() => {
  test = expect.getState().currentTestName;
});
afterEach(() => {
  test = undefined;
});
afterAll(() => check({ expect }));
