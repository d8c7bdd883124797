import { expect, test } from "vitest";
import { mochaRunner } from "../../src/verify/runners/javascript/index.ts";
import { manifest, setupChanges } from "./javascript.ts";

test("set-up includes what .mocharc loads", async () => {
  const base = { ...manifest("mocha"), ".mocharc.yml": "require:\n  - tsx\n  - tools/hooks.js\nspec: test/a.js\n" };
  expect(await setupChanges(mochaRunner, base, { "tools/hooks.js": "", "test/a.js": "" })).toEqual(["tools/hooks.js"]);
});
