import { expect, test } from "vitest";
import { findSuiteConfigs } from "../../src/verify/proof/discover.ts";
import { treeOf } from "../runners/trial.ts";

const tree = treeOf({
  "go.mod": "",
  "cart_test.go": "",
  "v2/go.mod": "",
  "testdata/app/go.mod": "",
  "pyproject.toml": "",
  "tests/test_cart.py": "",
  "rust/Cargo.toml": "",
  "rust/core/Cargo.toml": "",
  "rust/core/src/lib.rs": "#[test] fn sums() {}",
});

test.for([
  ["tax/tax_test.go", []],
  ["v2/cart.go", []],
  ["testdata/app/main_test.go", []],
  ["v2/tax/tax_test.go", ["v2 (go)"]],
  ["tests/test_tax.py", [". (pytest)"]],
  ["rust/core/src/lib.rs", ["rust (cargo)"]],
] as const)("beside the root's suite, a change to %s runs %j", async ([path, names]) => {
  expect((await findSuiteConfigs(tree, {}, [path])).map(({ name }) => name)).toEqual([undefined, ...names]);
});
