import { expect, test } from "vitest";
import { findSuite } from "../../src/verify/proof/detect.ts";
import { goRunner } from "../../src/verify/runners/go/index.ts";
import { START } from "./go-project.ts";
import { treeOf } from "./trial.ts";

test("detects the command and the set-up", async () => {
  const tree = treeOf({ ...START, "go.sum": "", "package.json": "{}", Makefile: "check:\n\t$(GO) test ./...\n" });
  expect(await findSuite(tree, { cwd: "." }, undefined)).toMatchObject({
    command: "go test ./...",
    setup: [{ command: "go mod download" }],
  });
  expect(await findSuite(tree, { cwd: ".", command: "make check" }, undefined)).toMatchObject({
    runner: { name: "go" },
  });
  expect(await goRunner.detect(tree, "cargo test")).toBeUndefined();
});
