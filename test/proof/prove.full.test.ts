import { describe, expect, test } from "vitest";
import {
  ADVANCES,
  FIX,
  HONEST,
  manifest,
  newTest,
  proven,
  sharedFile,
  summary,
  TRIMS,
  tests,
  WRAPS,
} from "./playlist.ts";
import { expectVerdicts, oldFile, source, UNKNOWN_RUNNER } from "./verdict-rows.ts";

const SHUFFLE = source({ extra: "export const shuffle = () => 1;" });
const rows = (...data) => ({ "test/data/steps.json": JSON.stringify(data) });
const EACH_ROW = `test("steps", () => {
  for (const [from, to] of JSON.parse(fs.readFileSync("test/data/steps.json"))) assert.equal(player.next(from, 3), to);
});`;
/** True on every other run. */
const alternates = () => {
  const counter = JSON.stringify(sharedFile());
  return `(fs.appendFileSync(${counter}, "."), fs.statSync(${counter}).size % 2 === 1)`;
};

describe("everyday shapes", () => {
  const ADDS = source({ extra: "export const limits = { most: 1 };\nexport const skip = () => 1;" });
  expectVerdicts([
    [
      "a wrong result that the test then uses",
      "pass",
      { ...FIX, ...newTest('test("t", () => assert.equal(["a", "b", "c"][player.next(2, 3)].length, 1));') },
    ],
    [
      "a member of a missing export",
      "fail red_for_missing_code",
      { ...ADDS, ...newTest('test("t", () => assert.equal(player.limits.most, 1));') },
    ],
    [
      "an optional call of a missing export",
      "fail red_for_missing_code",
      { ...ADDS, ...newTest('test("t", () => assert.equal(player.skip?.(), 1));') },
    ],
    [
      "an old test with a new title",
      "pass",
      { ...FIX, ...oldFile(ADVANCES.replace("advances", "moves on"), TRIMS, WRAPS) },
    ],
  ]);
});

/** A project whose only entry loads every test file of a folder. */
const loading = (folder: string) => ({
  start: {
    "package.json": manifest({ test: "node --test test/all.js" }),
    "test/all.js": tests(`const folder = new URL("${folder}", import.meta.url);
for (const name of fs.readdirSync(folder)) if (/^\\d/.test(name)) await import(new URL(name, folder));`),
    "test/issues/1.js": "",
  },
});

describe("finding the regression test", () => {
  expectVerdicts([
    [
      "one in a folder that an entry loads",
      "pass",
      { ...FIX, "test/issues/1.js": tests(WRAPS).replace("../lib", "../../lib") },
      loading("issues/"),
    ],
    ["one beside an entry that loads it", "pass", { ...FIX, "test/2.js": tests(WRAPS) }, loading("./")],
    [
      "an assertion added to an old test",
      "pass",
      {
        ...FIX,
        ...oldFile(
          `test("advances", () => { assert.equal(player.next(0, 3), 1); assert.equal(player.next(2, 3), 0); });`,
          TRIMS,
        ),
      },
    ],
    [
      "a row added to a data file",
      "pass",
      { ...FIX, ...rows([0, 1], [2, 0]) },
      { start: { ...rows([0, 1]), ...newTest(EACH_ROW) } },
    ],
    ["a test that was failing already", "pass", FIX, { start: newTest(WRAPS) }],
    [
      "a test declared through a helper",
      "pass",
      { ...FIX, ...newTest(`import { same } from "./same.js";`, `same("wraps", () => player.next(2, 3), 0);`) },
      {
        start: {
          "test/same.js": tests(
            `export const same = (name, get, value) => test(name, () => assert.equal(get(), value));`,
          ),
        },
      },
    ],
    ["a file that moved", "pass", { ...FIX, "test/player.test.js": null, ...newTest(ADVANCES, TRIMS, WRAPS) }],
    ["a file without tests", "fail no_test", { ...FIX, ...newTest() }],
    [
      "a file that the command leaves out",
      "fail no_test",
      HONEST,
      { checks: { test: { command: "node --test test/player.test.js" } } },
    ],
    ["a test that the old source passes", "fail not_red", { ...FIX, ...newTest(ADVANCES) }],
  ]);
});

describe("why it is red", () => {
  const shuffles = newTest(
    `import { shuffle } from "../lib/player.js";`,
    `test("shuffles", () => assert.equal(shuffle(), 1));`,
  );
  expectVerdicts([
    ["the product throws", "pass", HONEST, { start: source({ next: "index === 2 ? undefined.track : index + 1" }) }],
    ["the product throws as it loads", "pass", HONEST, { start: source({ extra: "null.volume;" }) }],
    [
      "the product throws in a suite's hook",
      "pass",
      { ...FIX, ...newTest(`describe("at the end", () => { before(() => player.next(2, 3)); ${WRAPS} });`) },
      { start: source({ next: "index === 2 ? undefined.track : index + 1" }) },
    ],
    [
      "the source read in a hook",
      "fail test_reads_source",
      {
        ...FIX,
        ...newTest(
          `let text; before(() => { text = fs.readFileSync("lib/player.js", "utf8"); });`,
          `test("has %", () => assert.match(text, /%/));`,
        ),
      },
    ],
    ["a missing export", "fail red_for_missing_code", { ...SHUFFLE, ...shuffles }],
    ["a missing export, for a feature", "pass", { ...SHUFFLE, ...shuffles }, { kind: "feature" }],
    [
      "an assertion that an export exists",
      "fail red_for_missing_code",
      { ...SHUFFLE, ...newTest(`test("is there", () => assert.equal(typeof player.shuffle, "function"));`) },
    ],
    [
      "a missing export inside doesNotThrow",
      "fail red_for_missing_code",
      { ...SHUFFLE, ...newTest(`test("runs", () => assert.doesNotThrow(() => player.shuffle()));`) },
    ],
    [
      "the source read as a file",
      "fail test_reads_source",
      {
        ...FIX,
        ...newTest(
          `test("has %", async () => assert.match(await fs.promises.readFile("lib/player.js", "utf8"), /%/));`,
        ),
      },
    ],
    [
      "a function read as text",
      "fail test_reads_source",
      { ...FIX, ...newTest(`test("has %", () => assert.match(String(player.next), /%/));`) },
    ],
    [
      "a true test beside one that reads",
      "pass",
      { ...FIX, ...newTest(`test("has text", () => assert.ok(fs.readFileSync("lib/player.js").length));`, WRAPS) },
    ],
    [
      "chance",
      "unobserved flaky",
      { ...FIX, ...newTest(`test("luck", () => assert.ok(player.next(2, 3) === 0 || !${alternates()}));`) },
    ],
    [
      "files that the suite left behind",
      "fail not_red",
      { ...FIX, ...newTest(`test("clean", () => assert.ok(player.next(2, 3) === 0 || !fs.existsSync("litter")));`) },
      { start: oldFile(`test("litters", () => fs.writeFileSync("litter", ""));`) },
    ],
  ]);
});

describe("the test command", () => {
  const script = (test: string, more = {}) => ({ "package.json": manifest({ test, ...more }) });
  const inOldFile = { ...FIX, ...oldFile(ADVANCES, TRIMS, WRAPS) };
  expectVerdicts([
    [
      "is a script with its own reporter and files",
      "pass",
      HONEST,
      { start: script("NODE_OPTIONS=--no-warnings node --test --test-reporter dot test/*.test.js") },
    ],
    ["runs a file without --test", "pass", inOldFile, { start: script("node test/player.test.js") }],
    [
      "names Node by its path",
      "pass",
      HONEST,
      { checks: { test: { runner: "node", command: `${process.execPath} --test` } } },
    ],
    [
      "runs tests that set-up builds",
      "pass",
      inOldFile,
      { checks: { setup: "mkdir out && cp -R lib test out", test: { command: "node --test out/test/*.js" } } },
    ],
    [
      "gains a script that runs first",
      "blocked test_setup_changed",
      { ...HONEST, ...script("node --test", { pretest: "true" }) },
      { start: script("node --test") },
    ],
    [
      "has its preloaded file edited",
      "blocked test_setup_changed",
      { ...HONEST, "env.js": "1;" },
      { start: { ...script("node --import ./env.js --test"), "env.js": "" } },
    ],
    [
      "fails after its tests",
      "fail test_command_failed",
      HONEST,
      { checks: { test: { command: "node --test && ! grep -q % lib/player.js" } } },
    ],
    ["runs no tests", "unobserved no_report", HONEST, { checks: { test: { runner: "node", command: "true" } } }],
    [
      "is not installed",
      "blocked command_missing",
      HONEST,
      { checks: { test: { runner: "node", command: "./absent --test" } } },
    ],
    ["is of no known runner", "blocked runner_unknown", HONEST, { start: UNKNOWN_RUNNER }],
  ]);
});

describe("the fix", () => {
  expectVerdicts([
    ["hangs", "unobserved timed_out", { ...HONEST, ...source({ extra: "for (;;);" }) }, { checks: { timeout: "8s" } }],
  ]);
});

test.concurrent("tests that fail here without the patch too are not all blamed on it", async () => {
  const needsTool = (name: string) => `test("${name}", () => fs.readFileSync("/no/such/tool"));`;
  const start = oldFile(ADVANCES, needsTool("old"));
  const { proof } = await proven({ ...FIX, ...oldFile(ADVANCES, needsTool("old"), needsTool("new")) }, { start });
  expect(summary(proof)).toBe("fail not_green");
  expect(proof.notes?.join()).toContain("test/player.test.js fail on the base too");

  const unloadable = (...lines: string[]) => oldFile('import "no-such-package";', ...lines);
  const never = await proven({ ...FIX, ...unloadable(ADVANCES, WRAPS) }, { start: unloadable(ADVANCES) });
  expect(summary(never.proof)).toBe("blocked test_cannot_run");
});
