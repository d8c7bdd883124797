// The rules for edited tests, in every language that can be read. Runs are given as the names that they would report.
import { expect, test } from "vitest";
import { Git } from "../../src/system/git/git.ts";
import { describeRewrite, findRewrite } from "../../src/verify/proof/test-edits/expectations.ts";
import { readTestEdits } from "../../src/verify/proof/test-edits/index.ts";
import { pruneTests } from "../../src/verify/proof/test-edits/prune.ts";
import { listGainedTests, Survival } from "../../src/verify/proof/test-edits/survival.ts";
import { alignNames } from "../../src/verify/proof/varying-names.ts";
import { commit, type Files, git, repository } from "../support/repository.ts";

/** The text of a test file, and the names of its tests. */
type Version = [text: string, ...names: string[]];

function passing(file: string, names: string[]) {
  const tests = names.map((name) => ({ id: `${file} > ${name}`, file, name, outcome: "passed" }));
  return { results: { tests: new Map(tests.map((each) => [each.id, each])), fileErrors: new Map() } };
}

async function edit(file: string, [old, ...names]: Version, [now, ...newNames]: Version, data: Files[] = []) {
  const dir = repository({ [file]: old, ...data[0] });
  const base = git(dir, "rev-parse", "HEAD");
  const edits = await readTestEdits(new Git(dir), { base, head: commit(dir, { [file]: now, ...data[1] }) }, [file]);
  const after = passing(file, names);
  const runs = { before: after.results, after, green: passing(file, newNames), affectedFiles: new Set([file]), edits };
  return { runs, tests: [...after.results.tests.values()] };
}

const js = (title: string, ...lines: string[]) => `test(${title}, () => {\n${lines.join("\n")}\n});\n`;
const [ONE, TWO, THREE] = [1, 2, 3].map((n) => `  expect(double(${n})).toBe(${n * 2});`);
const numbered = (...rows: number[]): Version => [
  `const rows = [${rows.map((n) => `[${n}, ${n * 2}]`)}];
rows.forEach(([n, twice], i) => test(\`\${i}: doubles \${n}\`, () => expect(double(n)).toBe(twice)));`,
  ...rows.map((n, i) => `${i}: doubles ${n}`),
];
const pytest = (...rows: number[]): Version => [
  `@pytest.mark.parametrize("n, twice", [\n${rows.map((n) => `    (${n}, [${n * 2}]),\n`).join("")}])\ndef test_double(n, twice):\n    assert [double(n)] == twice\n`,
  ...rows.map((n, i) => `test_double[${n}-twice${i}]`),
];
const withColumn = (...rows: number[]): Version => [
  `@pytest.mark.parametrize("n, twice, unit", [\n${rows.map((n) => `    (${n}, [${n * 2}], "cm"),\n`).join("")}])\ndef test_double(n, twice, unit):\n    size = read(unit)\n    assert [double(size.of(n))] == twice\n`,
  ...rows.map((n, i) => `test_double[${n}-twice${i}-cm]`),
];
const go = (rows: Record<string, number>): Version => [
  `package p\nfunc TestDouble(t *testing.T) {\n\trows := []row{\n${Object.entries(rows)
    .map(([name, n]) => `\t\t{name: "${name}", in: ${n}, want: ${n * 2}},\n`)
    .join("")}\t}
\tfor _, row := range rows {\n\t\tt.Run(row.name, func(t *testing.T) {
\t\t\tif Double(row.in) != row.want {\n\t\t\t\tt.Error("wrong")\n\t\t\t}\n\t\t})\n\t}\n}\n`,
  "TestDouble",
  ...Object.keys(rows).map((name) => `TestDouble/${name.replace(" ", "_")}`),
];
const rust = (name: string, body: string): Version => [
  `mod tests { #[test] fn ${name}() { ${body} } }`,
  `tests::${name}`,
];
const java = (name: string, body: string): Version => [`class T { @Test void ${name}() { ${body} } }`, `T > ${name}()`];
const OLD: Version = [js('"doubles"', ONE, TWO), "doubles"];

test.for<[string, string, string, Version, Version]>([
  ["renamed and extended", "kept", "a.js", OLD, [js('"twice"', ONE, THREE, TWO), "twice"]],
  ["given a longer title and other inputs", "kept", "a.js", OLD, [js('"doubles any"', ONE, THREE), "doubles any"]],
  [
    "given a longer title and emptied",
    "removed",
    "a.js",
    OLD,
    [js('"doubles any"', "expect(1); expect(2);"), "doubles any"],
  ],
  ["split", "kept", "a.js", OLD, [js('"one"', ONE) + js('"two"', TWO), "one", "two"]],
  ["split, keeping its name", "kept", "a.js", OLD, [js('"doubles"', ONE) + js('"two"', TWO), "doubles", "two"]],
  ["put in a suite", "kept", "a.js", OLD, [`describe("math", () => {${OLD[0]}});`, "math > doubles"]],
  ["made a table", "kept", "a.js", OLD, numbered(1, 2, 3)],
  ["made a table that lacks a case", "removed", "a.js", OLD, numbered(1, 3)],
  ["replaced by one of the same shape", "removed", "a.js", OLD, [js('"triples"', THREE), "triples"]],
  ["renamed and emptied", "removed", "a.js", OLD, [js('"twice"'), "twice"]],
  ["renamed, less an assertion", "removed", "a.js", OLD, [js('"twice"', ONE, THREE), "twice"]],
  ["renamed and skipped", "removed", "a.js", OLD, [js('"twice"', ONE, TWO) + js('"new"', THREE), "new"]],
  ["less an assertion", "weakened", "a.js", OLD, [js('"doubles"', ONE), "doubles"]],
  ["with a vaguer one", "weakened", "a.js", OLD, [js('"doubles"', ONE, "expect(double(2)).toBeDefined();"), "doubles"]],
  [
    "given a bound",
    "weakened",
    "a.js",
    OLD,
    [js('"doubles"', ONE, "expect(double(2)).toBeGreaterThan(0);"), "doubles"],
  ],
  ["gutted", "weakened", "a.js", OLD, [js('"doubles"', "expect(7).toBe(7); expect(8).toBe(8);"), "doubles"]],
  ["given another input", "kept", "a.js", OLD, [js('"doubles"', ONE, THREE), "doubles"]],
  ["a row inserted", "kept", "a.js", numbered(1, 2), numbered(3, 1, 2)],
  ["a row swapped for two", "removed", "a.js", numbered(1, 2), numbered(3, 4, 2)],
  ["a row inserted", "kept", "a.py", pytest(1, 2), pytest(3, 1, 2)],
  ["given a column and other code", "kept", "a.py", pytest(1, 2), withColumn(1, 2)],
  ["given a column, less a row", "removed", "a.py", pytest(1, 2), withColumn(2)],
  ["a row swapped", "removed", "a.py", pytest(1, 2), pytest(1, 3)],
  ["parametrised", "kept", "a.py", ["def test_one():\n    assert double(1) == 2\n", "test_one"], pytest(1, 3)],
  ["a row renamed", "kept", "a.go", go({ one: 1 }), go({ "the first": 1, two: 2 })],
  ["a row swapped", "removed", "a.go", go({ one: 1, two: 2 }), go({ one: 1, three: 3 })],
  ["renamed", "kept", "a.rs", rust("a", "assert_eq!(f(1), 2);"), rust("b", "assert_eq!(f(1), 2); assert!(g());")],
  ["replaced", "removed", "a.rs", rust("a", "assert_eq!(f(1), 2);"), rust("b", "assert_eq!(f(2), 1);")],
  ["renamed", "kept", "T.java", java("a", "assertEquals(2, f(1));"), java("b", "assertEquals(2, f(1)); g();")],
  ["replaced", "removed", "T.java", java("a", "assertEquals(2, f(1));"), java("b", "assertEquals(2, g(1));")],
])("a test that is %s is %s in %s", async ([, expected, file, old, now]) => {
  const { runs, tests } = await edit(file, old, now);
  const survival = new Survival(runs);
  const isRemoved = tests.some((each) => !runs.green.results.tests.has(each.id) && !survival.livesOn(each));
  const isWeakened = tests.some((each) => survival.isWeakened(each));
  expect(isRemoved ? "removed" : isWeakened ? "weakened" : "kept").toBe(expected);
});

test("a row that is taken from a data file is removed, and one that shifts is not", async () => {
  const code = `load().forEach((n, i) => test(i + ": " + n, () => expect(double(n)).toBe(n + n)));`;
  const livesOn = async (...rows: number[]) => {
    const data = [{ "rows.json": "[7, 8]" }, { "rows.json": JSON.stringify(rows) }];
    const { runs, tests } = await edit(
      "a.js",
      [code, "0: 7", "1: 8"],
      [code, ...rows.map((n, i) => `${i}: ${n}`)],
      data,
    );
    return new Survival(runs).livesOn(tests[0]);
  };
  expect([await livesOn(9, 7, 8), await livesOn(9, 8)]).toEqual([true, false]);
});

async function shown(file: string, old: Version, now: Version, data?: Files[]) {
  const { runs, tests } = await edit(file, old, now, data);
  const patched = runs.green.results.tests.get(tests[0].id);
  const rewrite = findRewrite(tests[0], { patched, gained: listGainedTests(runs) }, runs.edits);
  const expectation = await describeRewrite(tests[0], rewrite, "corrected");
  return [expectation.file, expectation.before, expectation.after];
}

test("a changed expectation shows only the lines of its own test", async () => {
  const other = (line: string) => js('"other"', line);
  const old: Version = [js('"doubles"', ONE, TWO.replace("4", "5")) + other(ONE), "doubles", "other"];
  const lines = ["a.js", "expect(double(2)).toBe(5);", "expect(double(2)).toBe(4);"];
  expect(await shown("a.js", old, [OLD[0] + other(THREE), "doubles", "other"])).toEqual(lines);
  expect((await shown("a.js", old, [other(ONE), "other"]))[2]).toBe("");
});

test("a changed expectation shows its own row, or its own snapshot", async () => {
  const [text, ...names] = pytest(11, 22);
  const wrong = text.replace("[22]", "[23]").replace("[44]", "[45]");
  expect(await shown("a.py", [wrong, ...names], [text, ...names])).toEqual(["a.py", "(11, [23]),", "(11, [22]),"]);

  const snapshots = (cost: number) => ({
    "a.js.snap": `exports[\`other 1\`] = \`\n  ${cost}0\n\`;\n\nexports[\`label 1\`] = \`\n  ${cost}\n\`;\n`,
  });
  const same: Version = [js('"label"', "expect(label()).toMatchSnapshot();"), "label"];
  expect(await shown("a.js", same, same, [snapshots(5), snapshots(6)])).toEqual(["a.js.snap", "5", "6"]);
});

test("a changed expectation is capped, and holds no secret", async () => {
  const secret = ["ghp", "Zq7".repeat(12)].join("_");
  const long = js('"doubles"', `login("${secret}");`, ...Array(99).fill(`f("${"x".repeat(999)}");`));
  const [, , after] = await shown("a.js", OLD, [long, "doubles"]);
  expect(after).toMatch(/^login/);
  expect(after).not.toContain(secret);
  expect(after.length).toBeLessThan(4000);
});

test.for([
  [
    "a.js",
    `import { old, fresh as f } from "./p.js"; import * as u from "./units.js"; const x = f();
     describe("s", () => { test("a", () => x); test("b", () => old()); test("c", () => u.cm); });`,
    `import { old } from "./p.js"; describe("s", () => { test("b", () => old()); });`,
  ],
  [
    "a.py",
    `from p import fresh, old\nfrom p.units import cm\n@mark(fresh)\ndef test_a(): pass\ndef test_b(): old()\ndef test_c(): cm()`,
    "from p import old def test_b(): old()",
  ],
  [
    "a.rs",
    "use p::{fresh, old};\n#[test]\nfn a() { fresh(); }\n#[test]\nfn b() { old(); }",
    "use p::{ old}; #[test] fn b() { old(); }",
  ],
])("pruning %s leaves the tests that need no new code", async ([file, text, left]) => {
  const pruned = await pruneTests(file, text, { names: new Set(["fresh"]), modules: ["p/units.js"] });
  expect(pruned.replace(/\s+/g, " ").trim()).toBe(left);
});

test("names are aligned only where chance can explain the difference", () => {
  const run = (...names: string[]) => passing("a.js", names).results;
  const aligned = alignNames(run("port 4312", "in /tmp/xKqPzw", "skips"), run("port 977", "in /tmp/a8Bc1d", "wraps"));
  expect([...aligned.tests.values()].map(({ name }) => name)).toEqual(["port 977", "in /tmp/a8Bc1d", "skips"]);
});
