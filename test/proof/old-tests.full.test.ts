import { describe, expect, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { ADVANCES, FIX, HONEST, newTest, player, proven, sharedFile, summary, TRIMS, WRAP, WRAPS } from "./playlist.ts";
import { expectVerdicts, oldFile, source } from "./verdict-rows.ts";

/** Code that gives the number of times that it has run before. */
const runsSoFar = () => {
  const counter = JSON.stringify(sharedFile());
  return `(fs.appendFileSync(${counter}, "."), fs.statSync(${counter}).size - 1)`;
};
const withOldTest = (line: string) => ({ start: oldFile(ADVANCES, line) });

test.concurrent("a corrected expectation is the regression test, and a loosened one is not", async () => {
  const [pinned, vague] = [WRAPS.replace("0))", "3))"), `test("trims", () => assert.ok(player.title(" Intro ")));`];
  const patch = { ...source({ next: WRAP, title: "name" }), ...oldFile(WRAPS, ADVANCES, vague) };
  const { proof } = await proven(patch, { start: oldFile(pinned, ADVANCES, TRIMS) });
  expect(proof.reasons.map(({ code, message }) => `${code} ${message.split(" ")[2]}`)).toEqual([
    "expectation_changed loosens",
    "expectation_changed corrects",
  ]);
  const file = "test/player.test.js";
  expect(proof.changed_expectations).toEqual([
    { id: `${file} > trims`, file, kind: "loosened", before: TRIMS, after: vague },
    { id: `${file} > wraps`, file, kind: "corrected", before: pinned, after: WRAPS },
  ]);
  expect(proof.tests.filter(({ role }) => role === "regression")).toMatchObject([{ name: "wraps" }]);
});

describe("an old test", () => {
  const extended = `test("moves on", () => { assert.equal(player.next(0, 3), 1); assert.equal(player.next(2, 3), 0); });`;
  expectVerdicts([
    ["is renamed and extended", "pass", { ...FIX, ...oldFile(extended, TRIMS) }],
    ["gives way to the new one", "blocked tests_removed", { ...FIX, ...oldFile(WRAPS, TRIMS) }],
    ["has a random name", "pass", HONEST, withOldTest(`test("at " + Math.random(), () => assert.ok(player));`)],
    [
      "is flaky on the base too",
      "pass",
      HONEST,
      withOldTest(`test("luck", () => assert.ok(${runsSoFar()} % 2 === 0));`),
    ],
    [
      "fails once, and is edited so that it always fails",
      "fail not_green",
      { ...HONEST, ...oldFile(ADVANCES, `test("luck", () => assert.notEqual(1, 1));`) },
      withOldTest(`test("luck", () => assert.notEqual(${runsSoFar()}, 1));`),
    ],
    [
      "is made flaky by the fix",
      "unobserved flaky",
      HONEST,
      withOldTest(`test("luck", () => assert.ok(player.next(2, 3) === 3 || ${runsSoFar()} % 2 === 1));`),
    ],
  ]);

  test.concurrent("that fails once is noted, and not held against the patch", async () => {
    const { proof } = await proven(HONEST, withOldTest(`test("luck", () => assert.notEqual(${runsSoFar()}, 1));`));
    expect([summary(proof), proof.notes?.join()]).toEqual(["pass", expect.stringContaining("luck")]);
  });
});

describe("a file that does not load on the old source", () => {
  const adds = source({ next: WRAP, extra: "export const shuffle = () => 1;" });
  const shuffles = [
    `import { shuffle } from "../lib/player.js";`,
    `let ready; test("shuffles", () => assert.equal((ready = shuffle()), 1));`,
  ];
  /** Stands in for a compiler that rejects a use of the old source. */
  const compiles = (condition: string) =>
    `if ${condition} && ! grep -q % lib/player.js; then echo "test/player.test.js(1,1): error TS2345: Bad type"; exit 2; fi`;
  const extended = `test("advances", () => { assert.equal(player.next(0, 3), 1); assert.equal(shuffle(), 1); });`;
  const inOldFile = { ...FIX, ...oldFile(ADVANCES, TRIMS, WRAPS) };
  expectVerdicts([
    ["also shows the bug", "pass", { ...adds, ...newTest(...shuffles, WRAPS) }],
    [
      "has a test that only leans on the new code",
      "fail red_for_missing_code",
      { ...adds, ...newTest(...shuffles, `test("is ready", () => assert.equal(ready + 1, 2));`) },
    ],
    [
      "has an old test that now checks a feature",
      "pass",
      { ...adds, ...oldFile(shuffles[0], TRIMS, extended) },
      { kind: "feature" },
    ],
    [
      "has a type error",
      "blocked red_for_compile_error",
      inOldFile,
      { checks: { test: { runner: "node", command: `${compiles("grep -q wraps test/*")}; node --test` } } },
    ],
    [
      "is in a project that did not build",
      "blocked red_for_compile_error",
      FIX,
      { checks: { setup: compiles("true") } },
    ],
  ]);
});

test.concurrent("a bug that only tsc shows is a compile error", async () => {
  const tsc = `node ${packageFile("node_modules/typescript/bin/tsc")} --noEmit --lib es5 --skipLibCheck lib/*.ts test/*.ts`;
  const start = { "lib/types.d.ts": "type Index = string;", "test/types.ts": "" };
  const patch = {
    "lib/types.d.ts": "type Index = number;",
    "test/types.ts": "const first: Index = 0;",
    ...newTest(ADVANCES),
  };
  const { proof } = await proven(patch, { start, checks: { test: { command: `${tsc} && node --test` } } });
  expect(summary(proof), JSON.stringify(proof.reasons)).toBe("blocked red_for_compile_error");
  expect(proof.reasons[0]?.message).toContain("TS2322");
});

test.concurrent("tsc is asked where the test command checks no types", async () => {
  const compilerOptions = { lib: ["es5"], types: [], skipLibCheck: true };
  const start = { "lib/types.d.ts": "type Index = string;", "tsconfig.json": JSON.stringify({ compilerOptions }) };
  const setup = `mkdir -p node_modules/.bin && ln -s ${packageFile("node_modules/typescript/bin/tsc")} node_modules/.bin`;
  const patch = { "test/types.ts": "const first: Index = 0;", ...newTest(ADVANCES) };
  const verdictWith = async (type: string) =>
    summary(
      (await proven({ ...patch, "lib/types.d.ts": `type Index = ${type};` }, { start, checks: { setup } })).proof,
    );
  expect([await verdictWith("number"), await verdictWith("null")]).toEqual([
    "blocked red_for_compile_error",
    "fail not_red",
  ]);
});

test.concurrent("when the old tests no longer compile, only the edited ones are shown, and all still run", async () => {
  const isStale = "grep -q player.title test/* && ! grep -q title lib/player.js";
  const command = `if ${isStale}; then echo "test/player.test.js(6,1): error TS2339: No title"; exit 2; fi; node --test`;
  const renamed = {
    "lib/player.js": player().replace("title", "label"),
    ...oldFile(ADVANCES, TRIMS.replace("title", "label")),
  };
  const scenario = { start: newTest(ADVANCES), kind: "none", checks: { test: { runner: "node", command } } } as const;
  const { proof } = await proven(renamed, scenario);
  expect(summary(proof)).toBe("blocked expectation_changed");
  expect(proof.changed_expectations).toMatchObject([{ before: TRIMS, kind: "corrected" }]);

  const harmful = { ...renamed, "lib/player.js": player({ next: "index" }).replace("title", "label") };
  expect(summary((await proven(harmful, scenario)).proof)).toMatch(/^fail broke_tests/);
});
