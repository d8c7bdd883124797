import { expect, test } from "vitest";
import { findSuite } from "../../src/verify/proof/detect.ts";
import { cargoRunner } from "../../src/verify/runners/cargo/index.ts";
import { manifest, START } from "./cargo-project.ts";
import { changesSetup, treeOf } from "./trial.ts";

test.for([
  [".cargo/config.toml", undefined, "[build]", true],
  ["Cargo.toml", manifest("a"), manifest("a", "[profile.test]\noverflow-checks = false"), true],
  ["Cargo.toml", manifest("a"), manifest("a", "[lib]\ndoctest = false"), true],
  ["Cargo.toml", manifest("a"), manifest("a", '[dependencies]\nitoa = "1"'), false],
  ["src/build.rs", "", "fn build() {}", false],
] as const)("tells set-up from product in %s (%#)", async ([path, before, after, expected]) => {
  expect(await changesSetup(cargoRunner, path, before, after)).toBe(expected);
});

test("detects cargo, and counts an added build script as set-up", async () => {
  expect(await findSuite(treeOf(START), { cwd: "." }, undefined)).toMatchObject({ command: "cargo test --workspace" });
  const head = treeOf({ ...START, "build.rs": "" });
  expect(await cargoRunner.setupChanges({ base: treeOf(START), head, changed: ["build.rs"], commands: [] })).toEqual([
    "build.rs",
  ]);
});
