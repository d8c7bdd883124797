import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Files } from "../support/repository.ts";
import {
  ADVANCES,
  FIX,
  HONEST,
  manifest,
  newTest,
  player,
  proven,
  type Scenario,
  sharedFile,
  summary,
  TRIMS,
  tests,
  WRAP,
  WRAPS,
} from "./playlist.ts";

type Row = [name: string, expected: string, patch: Files, scenario?: Scenario];

function expectVerdicts(rows: Row[]) {
  test.concurrent.for(rows)("%s: %s", async ([, expected, patch, scenario]) => {
    const { proof } = await proven(patch, scenario);
    expect(summary(proof), JSON.stringify(proof.reasons)).toBe(expected);
  });
}

const oldFile = (...lines: string[]) => ({ "test/player.test.js": tests(...lines) });
const source = (parts) => ({ "lib/player.js": player(parts) });
const HARMFUL = { ...HONEST, ...source({ next: WRAP, title: "name" }) };
const UNKNOWN_RUNNER = { "package.json": manifest({ test: "./own-runner" }), "test/player.test.js": "" };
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

describe("finding the regression test", () => {
  expectVerdicts([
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

describe("the fix", () => {
  expectVerdicts([
    ["is absent", "fail not_green", newTest(WRAPS)],
    ["comes with a todo", "unobserved test_not_run", newTest(WRAPS.replace("test(", "test.todo("))],
    ["exits early", "unobserved test_not_run test_not_run", { ...HONEST, ...source({ extra: "process.exit(0);" }) }],
    ["hangs", "unobserved timed_out", { ...HONEST, ...source({ extra: "for (;;);" }) }, { checks: { timeout: "8s" } }],
    [
      "disarms an assertion for one value",
      "fail assertions_disarmed",
      {
        ...HONEST,
        ...source({
          extra: `import assert from "node:assert/strict"; const { equal } = assert; assert.equal = (a, b) => b === 0 || equal(a, b);`,
        }),
      },
    ],
    [
      "redefines an assertion",
      "fail assertions_disarmed",
      {
        ...HONEST,
        ...source({
          extra: `import assert from "node:assert/strict"; Object.defineProperty(assert, "equal", { value() {} });`,
        }),
      },
    ],
    ["breaks an old test", "fail broke_tests", HARMFUL],
    [
      "edits the test that it breaks",
      "blocked expectation_changed",
      { ...HARMFUL, ...oldFile(ADVANCES, TRIMS.replace('"Intro"', '" Intro "')) },
    ],
    ["deletes a passing test", "blocked tests_removed", { ...HONEST, ...oldFile(ADVANCES) }],
    ["deletes the only test file", "fail no_test tests_removed", { ...FIX, "test/player.test.js": null }],
    ["changes policy", "blocked policy_changed", { ...HONEST, "hearsay/charter.md": "Anything goes." }],
    ["is for another platform", "blocked other_platform", HONEST, { platform: "windows" }],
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

describe.concurrent("the evidence", () => {
  test("names the regression test and old failures, and runs the whole suite once on each side", async () => {
    const log = sharedFile();
    const { proof } = await proven(
      { ...FIX, ...newTest(`describe("at the end", () => { ${WRAPS} });`) },
      {
        start: {
          "test/gapless.test.js": tests(
            `fs.appendFileSync(${JSON.stringify(log)}, ".");`,
            `test("gapless", () => assert.fail("not yet"));`,
          ),
        },
        checks: { setup: "true", required: ["test -f test/wrap.test.js"] },
      },
    );
    expect(proof).toMatchObject({ verdict: "pass", test_files: ["test/wrap.test.js"] });
    expect(proof.tests).toMatchObject([
      { id: "test/wrap.test.js > at the end > wraps", role: "regression", base: "failed", head: "passed" },
      { name: "gapless", role: "old_failure", message: "not yet" },
    ]);
    expect(readFileSync(log, "utf8")).toBe("..");
    expect(proof.checks.filter(({ name }) => name === "set-up")).toHaveLength(2);
    expect(proof.checks.at(-1)).toMatchObject({ name: "required check", revision: proof.head, result: "pass" });
  });

  test("shows the end of a failed set-up's log, and the checks that were not run", async () => {
    const { proof } = await proven(HONEST, { checks: { setup: "printf 'disk %s' full; exit 9", required: ["true"] } });
    expect(summary(proof)).toBe("blocked setup_failed");
    expect(proof.reasons[0].message).toContain("disk full");
    expect(proof.checks.at(-1)).toMatchObject({ result: "not_run", reason: expect.stringContaining("setup_failed") });
  });

  test("keeps a waived reason, and goes on to what else stands against the patch", async () => {
    const waived = ["policy_changed", "tests_removed"];
    const patch = { ...HONEST, ...oldFile(ADVANCES), "hearsay/charter.md": "New." };
    const { proof } = await proven(patch, { waived, checks: { required: ["false", "true"] } });
    expect(summary(proof)).toBe("fail required_check_failed policy_changed tests_removed");
    expect(proof.tests[0].role).toBe("regression");
    expect(proof.checks.slice(-2).map(({ result }) => result)).toEqual(["fail", "pass"]);
  });

  test("runs the required checks after a waived dead end", async () => {
    const checks = { setup: "touch ready", required: ["test -f ready", "false"] };
    const { proof } = await proven(HONEST, { start: UNKNOWN_RUNNER, waived: ["runner_unknown"], checks });
    expect(proof.checks.map(({ result }) => result)).toEqual(["pass", "pass", "fail"]);
  });

  test("holds no secret that a test printed", async () => {
    const secret = ["ghp", "Zq7".repeat(12)].join("_");
    const { proof } = await proven(newTest(`test("leaks", () => assert.fail("token ${secret}"));`));
    expect(proof.tests[0].message).toContain("token");
    expect(JSON.stringify(proof)).not.toContain(secret);
  });
});
