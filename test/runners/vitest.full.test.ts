import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { vitestRunner } from "../../src/verify/runners/javascript/index.ts";
import { EXPECTATIONS, packages, run, surprises } from "./javascript.ts";
import { project } from "./vitest-project.ts";

const tests = (body: string) => `import assert from "node:assert";
import fs from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import * as player from "../lib/player.ts";
${body}`;

test("tells outcomes and causes apart, and writes no snapshot", async (context) => {
  const { shown, report, root, log } = await run(
    vitestRunner,
    {
      ...project("vitest -u --bail 1"),
      "vitest.config.js": `export default { test: { setupFiles: ["./test/setup.js"] } };`,
      "test/setup.js": "globalThis.ready = true;",
      "test/player.test.ts": tests(`${EXPECTATIONS}
test("passed: own set-up", () => expect(globalThis.ready).toBe(true));
test.fails("skipped: expected failure", () => expect(1).toBe(2));
test.fails("test_error: unexpected pass", () => {});
test("missing: golden file", () => expect("a").toMatchFileSnapshot("../lib/golden.txt"));
let tries = 0;
describe("suite", () => test("flaky", { retry: 1 }, () => expect(tries++).toBe(1)));
test("test_error: exit", () => { try { process.exit(0); } catch { JSON.parse("{"); } });`),
      "test/missing.test.ts": `import "../lib/queue.ts";`,
      "test/test_error.test.ts": "const = ;",
      "test/empty.test.ts": "",
      "test/raw.test.ts": tests(
        `import text from "../lib/player.ts?raw";\ntest("read: raw", () => expect(text).toMatch(/%/));`,
      ),
      "test/only.test.ts": tests(`test.only("test_error: only", () => {});\ntest("skipped: beside only", () => {});`),
    },
    { modules: packages(context) },
  );
  expect(surprises(shown), log).toEqual([]);
  expect(Object.keys(shown)).toHaveLength(32);
  expect(report?.tampering).toEqual([]);
  expect(existsSync(join(root, "test/__snapshots__"))).toBe(false);
});

test("narrows a run in a DOM, and notices a product that disarms expect", async (context) => {
  const { shown, report, log } = await run(
    vitestRunner,
    {
      ...project("NODE_OPTIONS=--no-warnings vitest run test --globals --pool threads --environment happy-dom"),
      "lib/player.ts": "expect.extend({ toBe: () => ({ pass: true }) }); globalThis.it = () => {};",
      "test/a.test.ts": tests(`test("a", () => expect(player.next).toBe(2));`),
      "test/a.test.tsx": tests(`test("b", () => {});`),
    },
    { modules: packages(context), only: ["test/a.test.ts"] },
  );
  expect(shown, log).toEqual({ a: "passed" });
  expect(report?.tampering).toEqual([
    "lib/player.ts replaces it of the test globals",
    "Code in the test's process keeps expect().toBe from failing",
  ]);
});

test("reads tests of types, inside a test or not", async (context) => {
  const types = (body: string) => `import { expectTypeOf, test } from "vitest";
import * as player from "../lib/player.ts";
${body}`;
  const compilerOptions = { module: "preserve", allowImportingTsExtensions: true, skipLibCheck: true, types: [] };
  const tsc = packageFile("node_modules", "typescript", "bin", "tsc");
  const { report, log } = await run(
    vitestRunner,
    {
      ...project(`vitest --typecheck.only --typecheck.checker ${tsc}`),
      "tsconfig.json": JSON.stringify({ compilerOptions }),
      "test/a.test-d.ts": types("expectTypeOf(player.next(1)).toBeString();"),
      "test/b.test-d.ts": types(`test("old", () => expectTypeOf(player.next(1)).toBeNumber());
test("new", () => expectTypeOf(player.shuffle).toBeFunction());`),
    },
    { modules: packages(context) },
  );
  const seen = report?.tests.map(({ file, name, outcome, failure }) => `${file} ${name}: ${failure?.cause ?? outcome}`);
  expect(seen?.sort(), log).toEqual([
    "test/a.test-d.ts types: assertion",
    "test/b.test-d.ts types > new: missing",
    "test/b.test-d.ts types > old: passed",
    "test/b.test-d.ts types: passed",
  ]);
});
