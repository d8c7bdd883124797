import { expect, test } from "vitest";
import { findSuite } from "../../src/verify/proof/detect.ts";
import { javascriptRunner } from "../../src/verify/runners/javascript/index.ts";
import { manifest, setupChanges } from "./javascript.ts";
import { treeOf } from "./trial.ts";

test.for([
  ["xo && c8 ava --tap && tsd", {}, "ava"],
  ["nyc tape test/*.js | tap-spec", {}, "tape"],
  ["uvu -r tsm test", {}, "uvu"],
  ["tap", { tap: "16" }, "node-tap"],
  ["bats --formatter tap test", {}, "tap"],
  ["bun --bun test", {}, "bun"],
] as const)("detects the runner of %s", async ([script, devDependencies, name]) => {
  const suite = await findSuite(treeOf(manifest(script, { devDependencies })), { cwd: "." }, undefined);
  expect(suite).toMatchObject({ runner: { name } });
});

test.for([
  ["ava", "ava.config.mjs", {}, true],
  ["ava", "test/_setup.js", manifest("ava", { ava: { require: ["./test/_setup.js"] } }), true],
  ["tap", ".taprc", {}, true],
  ["tap", "test/start.js", { ".taprc": "before: test/start.js" }, true],
  ["nyc tape test/*.js", ".nycrc", {}, true],
  ["bun test", "test/dom.ts", { "bunfig.toml": `[test]\npreload = ["./test/dom.ts"]` }, true],
  ["node test.js", "test.js", { "test.js": `require("tape")("a", (t) => t.end());` }, false],
  ["node test/index.js", "test/index.js", { "test/index.js": `"use strict";\nrequire("./a");\n` }, false],
  ["node test/run.js", "test/run.js", { "test/run.js": `require("./a").run({ retries: 2 });` }, true],
] as const)("under %s, a change to %s", async ([script, path, files, isSetup]) => {
  const found = await setupChanges(javascriptRunner, { ...manifest(script), ...files }, { [path]: "changed" });
  expect(found).toEqual(isSetup ? [path] : []);
});
