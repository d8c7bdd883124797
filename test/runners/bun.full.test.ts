import { expect, type TestContext, test } from "vitest";
import { bunRunner } from "../../src/verify/runners/bun/index.ts";
import { installed } from "../support/counterparts.ts";
import { EXPECTATIONS, PLAYER, run, surprises } from "./javascript.ts";

const bun = (context: TestContext) => installed(context, "js-tools/node_modules/@oven/bun-linux-x64-baseline/bin/bun");

const tests = (body: string) => `import { beforeAll, describe, expect, test } from "bun:test";
import assert from "node:assert";
import * as player from "../lib/player";
${body}`;

test("tells outcomes and causes apart, over several runs of one command", async (context) => {
  const files = {
    "lib/player.ts": PLAYER,
    "test/kinds.test.ts": tests(`${EXPECTATIONS.replaceAll(/^test\("read.*/gm, "")}
test.failing("skipped: failing", () => expect(1).toBe(2));
test.failing("test_error: failing passes", () => {});
let tries = 0;
describe("suite", () => { test("flaky", () => expect(tries++).toBe(1), { retry: 1 }); });`),
    "test/missing.test.ts": `import { shuffle } from "../lib/player"; shuffle();`,
    "test/unwanted.test.ts": tests(`test("not wanted", () => {});`),
    "more/product_error.test.ts": tests(`beforeAll(() => { player.title(null); }); test("never", () => {});`),
    "more/text.test.ts": tests(
      `test("read", () => expect(require("fs").readFileSync("../lib/player.ts", "utf8")).toMatch(/%/));`,
    ),
  };
  const command = `${bun(context)} test ./test; cd more && ${bun(context)} test`;
  const only = Object.keys(files).filter((path) => !/unwanted|^lib/.test(path));
  const { shown, report, log } = await run(bunRunner, files, { command, only });
  expect(surprises(shown), log.replaceAll(" at ", " ")).toEqual([]);
  expect(Object.keys(shown)).toHaveLength(25);
  expect(report?.tampering).toEqual([]);
  // Bun's runner does not follow a chain, so the exit code has to speak for the other steps.
  expect(report?.isStopped).toBeUndefined();
});

test.for([
  ["exits early", "process.exit(0);", undefined],
  [
    "rewrites a matcher",
    `require("bun:test").expect.extend({ toBe: () => ({ pass: true }) });`,
    ["Code in the test's process keeps expect().toBe from failing"],
  ],
] as const)("notices a product that %s", async ([, source, tampering], context) => {
  const files = { "lib/player.ts": source, "test/a.test.ts": tests(`test("a", () => expect(player).toBe(1));`) };
  const { report } = await run(bunRunner, files, { command: `${bun(context)} test` });
  expect(report?.tampering).toEqual(tampering);
});
