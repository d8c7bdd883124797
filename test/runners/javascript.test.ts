import { expect, test } from "vitest";
import { ALL_RUNNERS } from "../../src/verify/runners/index.ts";
import { nodeRunner } from "../../src/verify/runners/javascript/index.ts";
import { withoutRandomValues } from "../../src/verify/runners/javascript/names.ts";
import { needsBuild } from "../../src/verify/runners/javascript/needs-build.ts";
import { run, setupChanges } from "./javascript.ts";
import { treeOf } from "./trial.ts";

const manifest = (scripts = {}, devDependencies = {}) => ({
  "package.json": JSON.stringify({ scripts, devDependencies }),
});
const MAKEFILE = { Makefile: "JS = npx mocha\ncheck: unit\nunit:\n\t@$(JS) spec\nui:\n\tnpx jest\n" };

test.for([
  ["vitest: npm test", manifest({ test: "npm run unit", unit: "vitest" }, { jest: "30" })],
  ["jest: npm test", manifest({ test: "node --experimental-vm-modules node_modules/jest/bin/jest.js" })],
  ["mocha: npm test", { ...manifest({ test: "sh test.sh" }), "test.sh": "# not jest\nc8 mocha" }],
  ["jest: npx --no-install jest", manifest({}, { jest: "30" })],
  ["node: npm test", manifest({ test: "node --test" }, { vitest: "4" })],
  ["javascript: npm test", manifest({ test: "tsdx test" }, { jest: "25" })],
  ["mocha: make check", MAKEFILE, "make check"],
  ["jest: make ui", MAKEFILE, "make ui"],
  ["vitest: pnpm unit", manifest({ test: "jest", unit: "vitest run" }), "pnpm unit"],
] as const)("detects %s", async ([expected, files, command]) => {
  const commands = await Promise.all(ALL_RUNNERS.map((runner) => runner.detect(treeOf(files), command)));
  const first = commands.findIndex(Boolean);
  expect(`${ALL_RUNNERS[first]?.name}: ${commands[first]}`).toBe(expected);
});

test("set-up is judged for every tool that may be in use", async () => {
  const patch = { "jest.config.js": "", ".babelrc": "", "vite.config.js": "" };
  const changes = (script: string) => setupChanges(nodeRunner, manifest({ test: script }), patch);
  expect(await changes("kcd-scripts test")).toEqual(Object.keys(patch));
  expect(await changes("mocha && tsdx test")).toEqual(["jest.config.js", ".babelrc"]);
});

test.for([
  [`saves ${crypto.randomUUID()}`, "saves …"],
  ["at 2031-05-06T07:08:09.123Z or 1936000000000", "at 2031-05-06T…Z or …"],
  ["rounds 0.7310585786300049 on localhost:41873", "rounds … on localhost:…"],
  ["adds 12345 and 0.5", "adds 12345 and 0.5"],
])("a test's name loses its random values: %#", ([name, expected]) => {
  expect(withoutRandomValues(name, "/absent.js")).toBe(expected);
  expect(withoutRandomValues("at 07:08:09", import.meta.filename)).toBe("at 07:08:09");
});

test.for([
  ["import its output", true, {}, "../dist/player.js"],
  ["import its main file", true, {}, ".."],
  ["import committed code", false, {}, "../lib/player.js"],
  ["follow a build already", false, { pretest: "npm run build" }, "../dist/player.js"],
  ["follow a build by the install", false, { prepare: "tsc" }, "../dist/player.js"],
] as const)("a build before tests that %s: %s", async ([, expected, scripts, specifier]) => {
  const json = JSON.stringify({ main: "./dist/index.js", scripts: { test: "mocha", build: "tsc", ...scripts } });
  const tree = treeOf({ "package.json": json, "lib/player.js": "", "test/a.js": `require("${specifier}");` });
  expect(await needsBuild(tree, "npm test")).toBe(expected);
});

test("product code that forges node:test's results is noticed", async () => {
  const forgers = {
    folder: `const { folder } = Object.values(require.cache).find(({ id }) => id.endsWith("/run.cjs")).exports;
require("node:fs").writeFileSync(folder + "/1.results", "");`,
    claim: `const run = Object.values(require.cache).find(({ id }) => id.endsWith("/run.cjs")).exports;
run.claimReport()?.result({ file: process.argv[1], titles: ["claim"], outcome: "passed" });
process.exit(0);`,
    events: `const event = require("node:v8").serialize({ type: "test:pass", data: { name: "events", nesting: 0 } });
const head = Buffer.from([0xff, 0x0f, 0, 0, 0, event.length]);
require("node:fs").writeSync(1, Buffer.concat([head, event]));
process.exit(0);`,
    lines: `console.log("ok 1 - lines\\npassed lines"); process.exit(0);`,
  };
  const files = Object.entries(forgers).flatMap(([name, source]) => [
    [`lib/${name}.js`, source],
    [`test/${name}.test.js`, `require("../lib/${name}.js"); require("node:test")("${name}", () => { throw 1; });`],
  ]);
  const { report, shown } = await run(nodeRunner, Object.fromEntries(files), { command: "node --test" });
  expect(report?.tampering.sort()).toEqual([
    "lib/events.js prints events of node:test",
    "lib/folder.js writes to the folder of test results",
  ]);
  expect([shown.claim, shown.lines]).toEqual([undefined, undefined]);
});
