import fc from "fast-check";
import { expect, test } from "vitest";
import { graftTests } from "../../src/verify/runners/cargo/graft.ts";
import { parseRust, printItem } from "../../src/verify/runners/cargo/items.ts";

const SETTINGS = { seed: 7, numRuns: 150 };
const graft = (source: string, donor: string) => graftTests("lib.rs", source, donor);

/** Code that misleads whoever only counts braces and quotes. */
const TRAPS = [
  `"}"`,
  String.raw`"\"}\\"`,
  `r#"" } #[test] "#`,
  String.raw`br"\"`,
  `'}'`,
  `'"'`,
  String.raw`'\''`,
  String.raw`'\u{7d}'`,
  `'😀'`,
  `'a: loop { break 'a }`,
  `/* } /* " */ } */`,
  `// } "\n`,
  `r#type`,
  `[0; 2]`,
];
const body = fc.array(fc.constantFrom(...TRAPS), { maxLength: 4 }).map((parts) => parts.join("; "));
const PRODUCT = [
  (name, code) => `pub fn ${name}<'a>(x: &'a [u8; 2]) { ${code} }`,
  (name, code) => `#[cfg(not(test))]\nconst ${name}: T = T { a: { ${code} } }.build();`,
  (name, code) => `#[cfg(any(test, unix))] impl ${name} { fn new() { ${code} } }`,
  (name) => `use ${name}::{a, b};`,
];
const TESTS = [
  (name, code) => `#[cfg(test)]\nmod ${name} { fn f() { ${code} } }`,
  (name, code) => `#[tokio::test(flavor = "]")] async fn ${name}() { ${code} }`,
  (name) => `#[cfg(all(unix, test))] mod ${name};`,
];
const file = fc
  .array(fc.tuple(fc.constantFrom(...PRODUCT, ...TESTS), body), { maxLength: 6 })
  .map((items) =>
    items.map(([make, code], index) => ({ isTest: TESTS.includes(make), text: `\n${make(`n${index}`, code)}` })),
  );
const joined = (items) => items.map(({ text }) => text).join("");

test("a graft has exactly the source's product and the donor's tests", async () => {
  await fc.assert(
    fc.asyncProperty(file, file, async (source, donor) => {
      const grafted = await graft(joined(source), joined(donor));
      expect(await graft(grafted, "")).toBe(joined(source.filter(({ isTest }) => !isTest)));
      expect(await graft("", grafted)).toBe(joined(donor.filter(({ isTest }) => isTest)));
    }),
    SETTINGS,
  );
});

test("any text survives parsing, and a graft onto itself", async () => {
  const pieces = fc.constantFrom(...TRAPS, ..."{}[]();\"'\n#!", "mod a", "impl ", "#[test]", "/*", "//! a\n", 'r#"');
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 30 }), async (parts) => {
      const text = parts.join("");
      expect(printItem(await parseRust(text))).toBe(text);
      expect(await graft(text, text)).toBe(text);
    }),
    SETTINGS,
  );
});

test("nested tests and doc tests are taken, and prose is left", async () => {
  const version = (n) => ({ doc: `/// \`\`\`\n/// f(${n});\n/// \`\`\`\n`, prose: `/// Version ${n}\n`, n });
  const text = (product, tests) =>
    `impl A {\n${tests.doc}fn f() { ${product.n} }\n${product.prose}fn g() {}\n}\nmod b { #[test] fn t() { ${tests.n} } }\n`;
  const [one, two] = [version(1), version(2)];
  expect(await graft(text(one, one), text(two, two))).toBe(text(one, two));
});
