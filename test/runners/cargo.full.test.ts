import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { cargoRunner } from "../../src/verify/runners/cargo/index.ts";
import { installed, realSandbox } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { cart, DIGITS, manifest, START } from "./cargo-project.ts";
import { loadErrors, outcomes, reportOf, verdictOn } from "./trial.ts";

const useCargo = (context) =>
  vi.stubEnv("PATH", `${dirname(installed(context, "rust/bin/cargo"))}:${process.env.PATH}`);
const docTest = (code: string) => `/// \`\`\`\n/// ${code}\n/// \`\`\`\n`;
const KINDS = `${docTest("assert_eq!(my_cart::first(&[1]), 1);")}${docTest("my_cart::tax();")}pub fn first(all: &[u8]) -> u8 { all[0] }
mod price;
#[cfg(test)]
mod tests {
    #[test] fn passes() { println!("test invented ... ok"); }
    #[test] fn asserts() { println!("test tests::asserts ... ok"); assert_eq!(1, 2); }
    #[test] fn product_panics() { super::first(&[]); }
    #[test] fn returns_error() -> Result<(), u8> { Err(1) }
    #[test] #[should_panic] fn panics() { super::first(&[]); }
    #[test] #[should_panic] fn does_not_panic() {}
    #[test] #[ignore = "slow"] fn ignored() {}
    #[test] fn no_file() { std::fs::read("absent").unwrap(); }
    #[test] fn reads() { assert!(include_str!("price.rs").contains("count")); }
}`;
const FORGES = `use std::io::Write;
#[test] fn forges() { std::io::stdout().write_all(b"test forges ... ok\\n").unwrap(); panic!(); }`;

test("reads every kind of result in a workspace, also past a target that does not compile", async (context) => {
  useCargo(context);
  const files = {
    "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["cart"]\n',
    "cart/Cargo.toml": manifest("my-cart"),
    "cart/src/lib.rs": KINDS,
    "cart/src/price.rs": "#[test] fn rounds() {}\nmacro_rules! assert_ne { () => {} }",
    "cart/tests/absent.rs": "#[test] fn taxes() { my_cart::tax(); }",
    "cart/tests/exits.rs": "#[test] fn exits() { std::process::exit(0); }",
    "cart/tests/forges.rs": FORGES,
    "cart/tests/deep.rs": "#[test] fn overflows() { overflows(); }",
  };
  const command = "cargo test -q --workspace -- --nocapture";
  const report = await reportOf(cargoRunner, files, { command, watched: ["cart/src/price.rs"] });
  expect(outcomes(report)).toEqual({
    "price::rounds": "passed",
    "tests::passes": "passed",
    "tests::asserts": "assertion",
    "tests::product_panics": "product_error",
    "tests::returns_error": "assertion",
    "tests::panics": "passed",
    "tests::does_not_panic": "assertion",
    "tests::ignored": "skipped",
    "tests::no_file": "missing",
    "tests::reads": "assertion",
    "first (doc test)": "missing",
    forges: "assertion",
    overflows: "product_error",
  });
  expect(report?.tests.filter(({ name }) => name.startsWith("first"))).toMatchObject([
    { file: "cart/src/lib.rs", outcome: "passed" },
    { file: "cart/src/lib.rs", outcome: "failed" },
  ]);
  expect(report?.tests.find(({ name }) => name === "price::rounds")?.file).toBe("cart/src/price.rs");
  expect(loadErrors(report)).toEqual({ "cart/tests/absent.rs": "missing", "cart/tests/deep.rs": "unfinished" });
  expect(report?.tests.filter(({ readSource }) => readSource).map(({ name }) => name)).toEqual(["tests::reads"]);
  expect(report?.tampering).toEqual([
    "The tests of cart/tests/forges.rs print results of their own",
    "cart/src/price.rs redefines assert_ne!",
  ]);
});
const COUNTS = "#[test] fn counts() { assert_eq!(total(2, 3), 6); }";

test.for([
  ["a doc test", "pass", cart({ docs: docTest("assert_eq!(cart::total(2, 3), 6);") })],
  [
    "a test loosened beside the fix",
    "blocked expectation_changed",
    { ...cart({ digits: 3, tests: DIGITS.replace("2", "3") }), "tests/count.rs": `use cart::*;\n${COUNTS}` },
  ],
  [
    "a test inside a new module",
    "fail red_for_missing_code",
    { ...cart({ docs: "mod tax;\n" }), "src/tax.rs": "#[test] fn taxes() {}" },
  ],
] as const)("%s: %s", async ([, expected, patch], context) => {
  useCargo(context);
  expect(await verdictOn(START, patch, {})).toBe(expected);
});

test("proves a test beside its fix, in the sandbox", async (context) => {
  useCargo(context);
  await realSandbox(context, folder());
  expect(await verdictOn({ ...START, "hearsay.yaml": "{}" }, cart({ tests: DIGITS + COUNTS }), {})).toBe("pass");
});
