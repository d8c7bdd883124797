import fc from "fast-check";
import { expect, test } from "vitest";
import { findComparisons } from "../../src/verify/suspicions/comparisons.ts";
import { Constants } from "../../src/verify/suspicions/constants.ts";
import { asAssignment, descendants, MAX_SOURCE_LENGTH, parse } from "../../src/verify/syntax/index.ts";

async function read(path: string, source: string) {
  const nodes = descendants(await parse(path, source));
  return { nodes, constants: new Constants(nodes) };
}

test.for([
  ["a.ts", `const a = "é😀", x = (a as string) + "\\x41";`, "é😀A"],
  ["a.js", `x = [..."cba"].reverse().join("") + atob("ZA==") + String.fromCharCode(101);`, "abcde"],
  ["a.js", `x = Buffer.from("YQ==", "base64").toString().toUpperCase().concat("b");`, "Ab"],
  ["a.js", "a = b; b = a; x = a;", undefined],
  ["a.js", "let a = 1; a++; x = a;", undefined],
  ["a.js", "const a = 1; function f(a) { x = a; }", undefined],
  ["a.py", `x = "-".join(["a" "b", "dc"[::-1], r"\\n"])`, "ab-cd-\\n"],
  ["a.go", 'var x = strings.Join([]string{"a", `b`}, "")', "ab"],
  ["a.rs", `const X: &str = concat!(r#"a""#, "b");`, 'a"b'],
  ["a.java", "long x = 2_000L - 0x1 * (3 - 2);", "1999"],
])("in %s, %s has the value %s", async ([path, source, expected]) => {
  const { nodes, constants } = await read(path, source);
  expect(constants.literal(asAssignment(nodes.findLast(asAssignment)).value)?.text).toBe(expected);
});

test("a file that is too long has no tree, and one that is too deep is cut off", async () => {
  expect(await parse("a.js", " ".repeat(MAX_SOURCE_LENGTH + 1))).toBeUndefined();
  expect((await read("a.js", `${"[".repeat(5000)}${"]".repeat(5000)}`)).nodes.length).toBeLessThan(1500);
});

test("any text can be read as code, and each node knows its line", async () => {
  const pieces = fc.constantFrom(..."\"'`\\/*#\n([{}])+-1a$ ", "==", "${", "\\u{fffff}", "0x", "chr", "é", "vec![");
  const paths = fc.constantFrom("a.js", "a.py", "a.go", "a.rs", "a.java");
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 40 }), paths, async (parts, path) => {
    const source = parts.join("");
    const code = await read(path, source);
    const nodes = [...code.nodes, ...findComparisons(code).map(({ node }) => node)];
    expect(nodes.filter(({ start, line }) => source.slice(0, start).split("\n").length !== line)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
