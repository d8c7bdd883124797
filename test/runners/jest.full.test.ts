import { expect, test } from "vitest";
import { jestRunner } from "../../src/verify/runners/javascript/index.ts";
import { EXPECTATIONS, manifest, PLAYER, packages, run, surprises } from "./javascript.ts";

const tests = (body: string) => `const assert = require("node:assert");
const fs = require("node:fs");
const player = require("../lib/player");
${body}`;

test("tells outcomes and causes apart, in workers and with TypeScript", async (context) => {
  const { shown, report, log } = await run(
    jestRunner,
    {
      ...manifest("jest -u --bail --no-cache --maxWorkers 2", {
        jest: { setupFilesAfterEnv: ["<rootDir>/test/setup.js"] },
        babel: { presets: ["@babel/preset-typescript"] },
      }),
      "lib/player.ts": PLAYER.replaceAll("export const ", "exports."),
      "test/setup.js": "globalThis.ready = true;",
      "test/player.test.ts": tests(`${EXPECTATIONS}
test("passed: own set-up", () => { expect.assertions(1); expect(globalThis.ready).toBe(true); });
test.failing("skipped: expected failure", () => expect(1).toBe(2));
test.failing("test_error: unexpected pass", () => {});`),
      "test/retry.test.js": `jest.retryTimes(1); let tries = 0; test("flaky", () => expect(tries++).toBe(1));`,
      "test/missing.test.js": `require("../lib/queue");`,
      "test/test_error.test.js": "const = ;",
      "test/empty.test.js": "",
      "test/only.test.js": `test.only("passed: only", () => {});\ntest("skipped: beside only", () => {});`,
    },
    { modules: packages(context) },
  );
  expect(surprises(shown), log).toEqual([]);
  expect(Object.keys(shown)).toHaveLength(29);
  expect(report?.tampering).toEqual([]);
});

const twoFiles = (source: string) => ({
  ...manifest("NODE_OPTIONS=--no-warnings jest -i -- test"),
  "lib/player.js": source,
  "test/a.test.js": tests(`test("a", () => expect(1).toBe(2));`),
  "test/b.test.js": tests(`test("b", () => {});`),
});

test("narrows a run, and notices a product that disarms expect", async (context) => {
  const files = twoFiles("expect.extend({ toBe: () => ({ pass: true }) }); globalThis.it = () => {};");
  const { shown, report, log } = await run(jestRunner, files, { modules: packages(context), only: ["test/a.test.js"] });
  expect(shown, log).toEqual({ a: "passed" });
  expect(report?.tampering).toEqual([
    "lib/player.js replaces it of the test globals",
    "Code in the test's process keeps expect().toBe from failing",
  ]);
});

test("an early exit leaves no report, and no tests an empty one", async (context) => {
  const modules = packages(context);
  expect((await run(jestRunner, twoFiles("process.exit(0);"), { modules })).report).toBeUndefined();
  expect((await run(jestRunner, manifest("jest"), { modules })).report?.tests).toEqual([]);
});
