import { expect, test } from "vitest";
import { splitInstall } from "../../src/verify/setup/split-install.ts";

function split(command: string, manifest: object, others: Record<string, string | object> = {}) {
  const files = { "package.json": manifest, "index.js": "", ...others };
  const read = async (path: string) => (typeof files[path] === "object" ? JSON.stringify(files[path]) : files[path]);
  return splitInstall({ paths: new Set(Object.keys(files)), read }, [{ name: "set-up", command, cwd: "." }]);
}
const scripts = { postinstall: "patch-package", prepublish: "make", prepare: "tsc" };

test.for([
  ["npm ci", {}, {}, ""],
  ["npm ci && make", { scripts }, {}, "npm run postinstall && npm run prepublish && npm run prepare && make"],
  ["npm ci --ignore-scripts", { scripts }, {}, ""],
  ["npm ci", { scripts }, { ".npmrc": "ignore-scripts=true" }, ""],
  ["pnpm install --frozen-lockfile", { scripts }, {}, "pnpm run postinstall && pnpm run prepare"],
  ["pnpm install", { scripts: { preinstall: "npx only-allow pnpm" } }, {}, ""],
  [
    "npm ci",
    { workspaces: ["a"] },
    { "a/package.json": { scripts: { prepare: "tsc" } } },
    "(cd ./a && npm run prepare)",
  ],
  ["npm ci", { workspaces: ["a"] }, { "fixture/package.json": { scripts, dependencies: { b: "file:b" } } }, ""],
  ["yarn install --immutable", { scripts }, { ".yarnrc.yml": "" }, "yarn run postinstall"],
] as const)("what `%s` leaves to each checkout (%#)", async ([command, manifest, others, build]) => {
  expect((await split(command, manifest, others))?.build.map((step) => step.command).join()).toBe(build);
});

test.for([
  ["make && npm ci", {}, {}],
  ["npm ci; make", {}, {}],
  ["npm run bootstrap", {}, {}],
  ["npm ci", { devDependencies: { self: "file:." } }, {}],
  ["npm ci", { scripts: { preinstall: "node choose.js" } }, {}],
  ["npm ci", {}, { "binding.gyp": "" }],
  ["npm ci", { workspaces: ["a"] }, { "a/package.json": { bin: "dist/cli.js", scripts: { prepare: "tsc" } } }],
  ["pnpm install", {}, { "pnpm-workspace.yaml": "injectWorkspacePackages: true" }],
] as const)("`%s` may need the source (%#)", async ([command, manifest, others]) => {
  expect(await split(command, manifest, others)).toBeUndefined();
});

test("an install sees manifests, settings and linked programs, and none of the project's own scripts", async () => {
  const seen = { "package-lock.json": "", ".npmrc": "", "a/package.json": { bin: "cli.js" }, "a/cli.js": "" };
  const found = await split("npm ci", { workspaces: ["a"], scripts }, { ...seen, "a/index.js": "" });
  expect(found?.inputs.toSorted()).toEqual(["package.json", ...Object.keys(seen)].sort());
  expect(found?.rewritten).toEqual([["package.json", JSON.stringify({ workspaces: ["a"], scripts: {} })]]);
});
