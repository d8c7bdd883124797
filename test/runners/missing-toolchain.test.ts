import { expect, test } from "vitest";
import { explainMissingToolchain } from "../../src/verify/runners/compiled/missing-toolchain.ts";

test.for([
  ["go: go.mod requires go >= 1.99 (running go 1.26.8; GOTOOLCHAIN=local)", "Go 1.99."],
  ["error: toolchain '1.61.0-x86_64-unknown-linux-gnu' is not installed", "rustup toolchain install 1.61.0-x86_64"],
  ["  CMake 9.1 or higher is required.  You are running version 3.25.1", "CMake 9.1 or later"],
  ["Fatal error compiling: error: release version 21 not supported", "Java 21."],
])("names the version that %s asks for", ([log = "", advice]) => {
  expect(explainMissingToolchain(log)).toContain(advice);
});

test("says nothing of a toolchain that was downloaded", () => {
  expect(explainMissingToolchain("go: downloading go1.27.0 (linux/amd64)\ngo: invalid version")).toBeUndefined();
});
