import { describe, expect, test } from "vitest";
import { realSandbox } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { FIX, HONEST, newTest, proven, summary } from "./playlist.ts";

const manifest = (parts: object) => JSON.stringify({ type: "module", ...parts });
const THREE = { three: "file:vendor/three" };
const start = {
  ".gitignore": "node_modules",
  "package.json": manifest({}),
  "vendor/three/package.json": manifest({ name: "three", version: "1.0.0", main: "index.js" }),
  "vendor/three/index.js": "export default 3;",
};
const NEEDS_THREE = newTest(
  `import three from "three";`,
  `test("wraps", () => assert.equal(player.next(2, three), 0));`,
);

describe.concurrent("a project's packages", () => {
  test.for([
    ["devDependencies", "pass"],
    ["dependencies", "fail red_for_missing_code"],
  ])("a test that needs new %s: %s", async ([key, expected]) => {
    const checks = { setup: "npm install --offline --no-audit --no-package-lock" };
    const patch = { ...FIX, ...NEEDS_THREE, "package.json": manifest({ [key]: THREE }) };
    const { proof } = await proven(patch, { start, checks });
    expect(summary(proof), JSON.stringify(proof.reasons)).toBe(expected);
  });

  test("are installed beside a configured command when they are locked", async () => {
    const packages = {
      "": { dependencies: THREE },
      "node_modules/three": { resolved: "vendor/three", link: true },
      "vendor/three": { version: "1.0.0" },
    };
    const locked = {
      ...start,
      ".npmrc": "offline=true\naudit=false",
      "package.json": manifest({ dependencies: THREE }),
      "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }),
    };
    const checks = { test: { command: "node --test" } };
    const { proof } = await proven({ ...FIX, ...NEEDS_THREE }, { start: locked, checks });
    expect([summary(proof), proof.checks[0].command]).toEqual(["pass", expect.stringMatching(/^npm ci /)]);
  });

  test("are the suggested cure when a confined run does not start", async (context) => {
    await realSandbox(context, folder());
    const { proof } = await proven(HONEST, { checks: { test: { runner: "node", command: "./fetch-and-test" } } });
    expect(summary(proof)).toBe("blocked command_missing");
    expect(proof.reasons[0].message).toMatch(/no network.*checks\.setup.*sandbox_paths\.read/);
  });
});
