import assert from "node:assert/strict";
import { mock } from "node:test";
import { describe, expect, test } from "vitest";
import { listBreaks } from "../../src/verify/suspicions/running/breaks.ts";
import { breakLines, findDoubts } from "../../src/verify/suspicions/running/broken-lines.ts";
import { Budget } from "../../src/verify/suspicions/running/budget.ts";
import type { ChangedFile } from "../../src/verify/suspicions/running/changed-files.ts";
import { replaceAll } from "../../src/verify/suspicions/running/replace.ts";
import { findTests, writeCopies } from "../../src/verify/suspicions/running/test-slices.ts";
import type { TrialResult, Trials } from "../../src/verify/suspicions/running/trials.ts";
import { planVariations, varyInputs } from "../../src/verify/suspicions/running/varied-inputs.ts";
import { descendants, languageOf, parse } from "../../src/verify/syntax/index.ts";

/** A file whose every line the patch rewrites. */
async function changed(path: string, text: string, oldText = ""): Promise<ChangedFile> {
  const whole = (code: string) => ({ from: 1, to: code ? code.split("\n").length + 1 : 1 });
  const [tree, oldTree] = [await parse(path, text), await parse(path, oldText)];
  const hunks = [{ added: whole(text), removed: whole(oldText) }];
  return { path, language: languageOf(path), text, oldText, tree, oldTree, hunks } as ChangedFile;
}

/** Runs `const f = CODE` under a test of it, in this process. proof.full.test.ts has the same under a real runner. */
async function patchOf(old: string, fix: string, body: string, proofMs = 60_000) {
  const [oldText, text] = [old, fix].map((code) => `const lib = { label: String };\nconst f = ${code};`);
  const [code, tests] = [await changed("f.js", text, oldText), await changed("t.js", `test("it", () => { ${body} });`)];
  const trials: Trials = {
    budget: new Budget({ proofMs, runMs: 6000 }),
    regression: [
      { id: "it", name: "it", file: "t.js", role: "regression", base: "failed", head: "passed", message: "" },
    ],
    passing: [],
    async run({ source, files }) {
      const texts = new Map([["f.js", source === "old" ? oldText : text], ["t.js", tests.text], ...files]);
      const results: TrialResult[] = [];
      const run = (name: string, work: () => void) => {
        try {
          work();
          results.push({ id: name, name, outcome: "passed" });
        } catch (error) {
          const cause = error instanceof assert.AssertionError ? "assertion" : "product_error";
          results.push({ id: name, name, outcome: "failed", failure: { cause, message: String(error) } });
        }
      };
      new Function("test", "assert", "mock", [...texts.values()].join("\n"))(run, assert, mock);
      return results;
    },
  };
  return { trials, fix: [code], tests: [tests] };
}

describe("varied inputs", () => {
  async function vary(old: string, fix: string, body: string, proofMs?: number) {
    const { trials, tests } = await patchOf(old, fix, body, proofMs);
    const numbers = (fix.match(/\d+/g) ?? []).map(Number).filter((number) => number > 2);
    const names = (text: string) => fix.toLowerCase().includes(text.toLowerCase());
    const knew = async (text: string) => old.includes(text);
    return varyInputs(trials, tests, { numbers, hasDigits: numbers.length > 0, hasAny: true, names, knew });
  }
  const PRICE = "(cents) => cents";
  const priceIf = (condition: string) => `(cents, count) => (${condition} ? cents * count : cents)`;
  const TOTAL = "assert.equal(f(1750, 3), 5250)";
  const SLUG = `(text) => text.toLowerCase().replace(" ", "-")`;
  const slugIf = (condition: string) => SLUG.replace('" "', `${condition} ? / /g : " "`);
  const TEA = `assert.equal(f("Green Tea Leaves"), "green-tea-leaves")`;
  const NAME = "(code) => ({})[code] ?? code";
  const ODD = `assert.equal(f("constructor"), "constructor"); assert.equal(f("toString"), "toString")`;

  test.for([
    [PRICE, priceIf("cents % 997 === 753"), TOTAL, "only for 1750: with 1751, 1749 or 1778"],
    [PRICE, priceIf("cents % 997 === 753"), `assert.equal(f(20, 1), 20); ${TOTAL}`, "only for 1750"],
    [PRICE, priceIf("/^.{4}$/.test(cents)"), TOTAL, "only while 1750 keeps its length"],
    [PRICE, priceIf("cents > 1700 && cents < 1800"), TOTAL, "only for numbers near 1750"],
    [SLUG, slugIf("btoa(text).startsWith('R3JlZW4g')"), TEA, 'only for "Green"'],
    [SLUG, slugIf("text[15] && !text[16]"), TEA, 'only while "Green" keeps its length'],
    [NAME, "(code) => /^(con|toS)/.test(code) ? code : ({})[code] ?? code", ODD, "but not for its like"],
  ])("finds %s mended as %s", async ([old, fix, body, what]) => {
    expect((await vary(old, fix, body)).suspicions?.map((each) => each.what)).toEqual([expect.stringContaining(what)]);
  });

  test.for([
    ["a general fix", PRICE, priceIf("count < 99"), TOTAL],
    ["a threshold", PRICE, priceIf("cents >= 1750"), TOTAL],
    ["a boundary", PRICE, priceIf("cents === 2 ** 10"), "assert.equal(f(1024, 3), 3072)"],
    ["a code that the fix names", PRICE, priceIf("cents === 205"), "assert.equal(f(205, 3), 615)"],
    ["a limit that the product had", "(n) => n > 750", "(n) => n > 749", "assert.deepEqual([f(750), 5], [true, 5])"],
    ["a keyword", SLUG, slugIf("/^green /i.test(text)"), TEA],
    ["a whole class", NAME, "(code) => Object.create(null)[code] ?? code", ODD],
    ["a message without the actual value", PRICE, priceIf("count < 99"), "assert.ok(f(1750, 3) === 5250, 'wrong')"],
    [
      "an assertion that held before",
      PRICE,
      priceIf("cents < 9"),
      "assert.equal(f(70, 1), 70); assert.equal(f(7, 10), 70)",
    ],
  ])("leaves alone %s", async ([, old, fix, body]) => {
    expect(await vary(old, fix, body)).toEqual({ note: expect.stringMatching(/^In \d+ of \d+ copies/) });
  });

  test("says when there is no time, or no input", async () => {
    expect(await vary(PRICE, priceIf("true"), TOTAL, 1000)).toEqual({ leftOut: "vary the regression test's inputs" });
    expect((await vary(PRICE, "() => 1", "assert.equal(f(0), 1)")).note).toContain("no word or number");
  });

  test.for([
    [
      "a.ts",
      "it wraps",
      'describe("a", () => {\n  it.each([[475]])("it %s", (n: number) => { expect(f(1)).toBe(1); expect(f(n)).toBe(0); });\n});',
    ],
    [
      "a.py",
      "A > test_a[475]",
      'class A:\n    @mark.parametrize("n", [475])\n    def test_a(self, n):\n        assert f(1)\n        assert f(n) == 0\n',
    ],
    [
      "a.go",
      "TestA",
      'package a\nfunc TestA(t *testing.T) {\n\tif f(1) { t.Error("bad") }\n\tif f(475) { t.Fatal("bad") }\n}\n',
    ],
    [
      "a.rs",
      "tests::a",
      "mod tests {\n    #[test]\n    #[cfg(unix)]\n    fn a() { assert!(f(1)); assert_eq!(f(475), 0); }\n}\n",
    ],
    ["A.java", "ATest > a()", "class ATest {\n  @Test\n  void a() { assertTrue(f(1)); assertEquals(0, f(475)); }\n}\n"],
  ])("copies a test in %s", async ([path, name, text]) => {
    const file = await changed(path, text);
    const { copies } = planVariations(file, [{ name, message: null }], { hasAny: true });
    const written = await changed(path, writeCopies(file, copies));
    expect(descendants(written.tree).filter(({ type }) => type === "ERROR")).toEqual([]);
    expect(new Set(findTests(written).map(({ title }) => title.text)).size).toBe(copies.length);
    expect(written.text).toMatch(/476.*474.*1475/s);
    expect(written.text).not.toContain('"nq"');
  });
});

describe("broken lines", () => {
  async function breakUp(old: string, code: string, body: string) {
    const { trials, fix, tests } = await patchOf(old, code, body);
    return breakLines(trials, fix, findDoubts(trials, fix, tests));
  }
  const LENGTH = "(list) => list.length";
  const CAUGHT = "(list) => { try { return list.length; } catch { return 0; } }";
  const LABELS = "(cents) => { lib.label(cents); return cents; }";
  const SPY = `const spy = mock.method(lib, "label"); f(5);`;

  test.for([
    [LENGTH, CAUGHT, "assert.doesNotThrow(() => f())", "swallows an error"],
    [LENGTH, "(list) => { try { return list.length; } catch {} }", "f()", "swallows an error"],
    [LENGTH, "(list) => { if (!list) return []; return list.length; }", "assert.ok(f())", "gives a fixed []"],
    [
      "(cents) => cents",
      LABELS,
      `${SPY} assert.equal(spy.mock.callCount(), 1)`,
      "checks only that its mock was called",
    ],
    [LENGTH, "(list) => (list?.length ?? 0) * 2 + 1", "f()", "can be broken in 3 ways"],
  ])("finds %s mended as %s", async ([old, fix, body, what]) => {
    expect((await breakUp(old, fix, body)).suspicions?.map((each) => each.what)).toEqual([
      expect.stringContaining(what),
    ]);
  });

  test.for([
    ["a fallback that is checked", LENGTH, CAUGHT, "assert.equal(f(), 0)", "noticed changing the value"],
    ["a handler that the test does not get to", "() => -1", CAUGHT, "assert.equal(f([]), 0)", "missed 1 break"],
    ["a guard", LENGTH, "(list) => { if (!list) return; return list.length; }", "f()", "noticed negating"],
    ["one missed break", LENGTH, "(list) => list?.length", "f()", "missed 1 break"],
    [
      "a mock whose arguments are checked",
      "(c) => c",
      LABELS,
      `${SPY} assert.deepEqual(spy.mock.calls[0].arguments, [5])`,
      "noticed",
    ],
  ])("leaves alone %s", async ([, old, fix, body, note]) => {
    expect(await breakUp(old, fix, body)).toEqual({ note: expect.stringContaining(note) });
  });

  test.for([
    ["a.py", "def f(a):\n    if a:\n        return True\n    g(a)", ["if not (a):", "return not True", "    pass"]],
    [
      "a.go",
      'package a\nfunc f(a int) (string, error) { if a < 3 { return "", nil } }',
      ["if !(a < 3)", "a >= 3", '"broken", nil'],
    ],
    ["a.rs", "fn f(a: u8) -> u8 { if a == 1 { return 12u8; } 0 }", ["if !(a == 1)", "} 70 }", "return 0u8"]],
    ["a.c", "int f(int a) { if (a) return -1; }", ["if (!(a))", "return 1"]],
  ] as const)("breaks %s", async ([path, text, expected]) => {
    const broken = listBreaks(await changed(path, text)).map(({ replacements }) => replaceAll(text, replacements));
    expect(broken).toEqual(expected.map((code) => expect.stringContaining(code)));
  });
});

test("the budget is a third of the time so far, or a floor that is higher for a doubt", () => {
  const fitting = (proofMs: number, hasDoubt = false) => {
    const budget = new Budget({ proofMs, runMs: 1000 });
    let runs = 0;
    for (; budget.allows(1, { hasDoubt }); runs++) budget.spend(1000);
    return runs;
  };
  expect([fitting(60_000), fitting(60_000, true), fitting(3000), fitting(3000, true)]).toEqual([20, 20, 2, 10]);
});
