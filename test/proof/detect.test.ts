import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { findSuite, type Suite } from "../../src/verify/proof/detect.ts";
import { detectSuites, findSuiteConfigs } from "../../src/verify/proof/discover.ts";
import { selectSuitesForChange } from "../../src/verify/proof/suite-config.ts";
import { ctestRunner } from "../../src/verify/runners/ctest/index.ts";
import { shadowsHelper } from "../../src/verify/runners/javascript/paths.ts";
import { detectInstall } from "../../src/verify/runners/packages/install.ts";
import { detectManager } from "../../src/verify/runners/packages/manager.ts";
import { chooseNode, listNodeWishes } from "../../src/verify/runners/packages/node-version.ts";
import { treeOf } from "../runners/trial.ts";
import { folder, write } from "../support/repository.ts";

/** A tree in which each object stands for its JSON. */
const tree = (files: Record<string, string | object>) =>
  treeOf(
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, typeof text === "string" ? text : JSON.stringify(text)]),
    ),
  );
const steps = (suite: Suite | undefined) => suite?.setup.map(({ name, cwd }) => `${name} in ${cwd}`);

test.for([
  [{ test: "npm run unit", unit: "node --test" }, "node", "npm test"],
  [{ test: "kcd-scripts test" }, "javascript", "npm test"],
  [{}, "node", "node --test"],
] as const)("the scripts %j are run by %s", async ([scripts, name, command]) => {
  const suites = await detectSuites(tree({ "package.json": { scripts } }));
  expect(suites).toMatchObject([{ runner: { name }, command, setup: [] }]);
});

describe("the package manager", () => {
  const BERRY_LOCK = "__metadata:\n  version: 8\n";
  test.for([
    [{}, { "package-lock.json": "", "yarn.lock": "" }, undefined],
    [{ packageManager: "pnpm@9.1.0+sha512.abc" }, { "package-lock.json": "" }, "pnpm@9.1.0"],
    [{ packageManager: "pnpm@8.1.0" }, {}, "pnpm@8"],
    [{ packageManager: "pnpm@https://example.com/x.tgz" }, {}, "pnpm@10"],
    [{ packageManager: "npm@10.2.0" }, {}, "npm@10.2.0"],
    [{ devEngines: { packageManager: { name: "bun", version: "^1.2" } } }, {}, "bun@^1.2"],
    [{}, { "pnpm-lock.yaml": "lockfileVersion: 5.4" }, "pnpm@7"],
    [{}, { "pnpm-lock.yaml": "lockfileVersion: '6.0'" }, "pnpm@8"],
    [{ engines: { pnpm: "^9.5" } }, { "pnpm-lock.yaml": "lockfileVersion: '9.0'" }, "pnpm@9"],
    [{ volta: { yarn: "1.22.19" } }, { "yarn.lock": "" }, "yarn@1.22.19"],
    [{}, { "yarn.lock": BERRY_LOCK }, "@yarnpkg/cli-dist@4"],
    [{}, { "yarn.lock": BERRY_LOCK, ".yarnrc.yml": "yarnPath: .yarn/releases/y.cjs" }, "yarn@1"],
    [{}, { "bun.lock": "" }, "bun@1"],
  ] as const)("of %j with %j is %s", async ([manifest, files, spec]) => {
    expect((await detectManager(tree({ "package.json": manifest, ...files }))).spec).toBe(spec);
  });

  test("is fetched for a configured set-up only if that calls it", async () => {
    const files = tree({ "package.json": { packageManager: "pnpm@9.1.0", scripts: { test: "vitest" } } });
    const stepsWith = async (setup: string) => steps((await findSuite(files, { cwd: "." }, setup)) as Suite);
    expect(await stepsWith("pnpm install")).toEqual(["set-up of pnpm@9.1.0 in .", "set-up in ."]);
    expect(await stepsWith("true")).toEqual(["set-up in ."]);
  });

  test("gets the versions of the commit's day, where nothing is locked", async () => {
    const files = tree({ "package.json": { dependencies: { ms: "2" } } });
    const command = await detectInstall({ ...files, committedAt: async () => new Date("2021-03-31T23:00Z") });
    expect(command).toMatch(/^npm install --no-package-lock --force --before=2021-04-01 /);
  });

  test.for([
    [["registry.npmjs.org"], false],
    [["registry.npmjs.org", "registry.npmmirror.com"], true],
    [["registry.yarnpkg.com", "codeload.github.com"], false],
  ] as const)("redirects a lockfile's URLs on %j: %s", async ([hosts, redirects]) => {
    const lock = { packages: hosts.map((host) => ({ resolved: `https://${host}/a.tgz` })) };
    const command = await detectInstall(tree({ "package-lock.json": lock }));
    expect(command?.includes("--replace-registry-host=always")).toBe(redirects);
  });

  test("gives the packages of Taobao's old mirror their usual paths", async () => {
    const lock = 'resolved "https://registry.npm.taobao.org/@a/b/download/@a/b-1.0.0.tgz?cache=0&urls=x%2Fb.tgz#f00"\n';
    const dir = folder();
    write(dir, { "yarn.lock": lock });
    const tools = "npm() { echo http://localhost/; }; yarn() { cat yarn.lock; }";
    const script = `${tools}; ${await detectInstall(tree({ "yarn.lock": lock }))}; cat yarn.lock`;
    const seen = execFileSync("sh", ["-c", script], { cwd: dir, encoding: "utf8" });
    expect(seen).toBe(`resolved "http://localhost/@a/b/-/b-1.0.0.tgz#f00"\n${lock}`);
  });
});

describe("the choice of Node", () => {
  const managed = ["24.1.0", "22.9.0", "22.3.0", "14.21.0"].map((version) => ({ version, bin: "/" }));
  test.for([
    [">=18", "", "20.5.0", undefined],
    [">=22", "", "24.1.0", undefined],
    [">=22", "v22.3 # comment", "22.3.0", undefined],
    [">=18", "lts/Jod", "22.9.0", undefined],
    [">=18", "lts/*", "20.5.0", undefined],
    [">=18", "22.1.0", "22.9.0", ".nvmrc"],
    [">=24", "22", "24.1.0", ".nvmrc"],
    ["*", "14", "20.5.0", ".nvmrc"],
    [">=26", "", "20.5.0", "engines.node in package.json"],
  ] as const)("for engines %s and the pin '%s' is %s", async ([node, pin, version, unmet]) => {
    const wishes = await listNodeWishes(tree({ "package.json": { engines: { node } }, ".nvmrc": pin }), "packages/a");
    const chosen = chooseNode(wishes, [{ version: "20.5.0" }, ...managed]);
    expect([chosen?.version, chosen?.unmet?.source]).toEqual([version, unmet]);
  });
});

describe("a workspace", () => {
  const scripts = { test: "vitest", "test:unit": "vitest", build: "tsc" };
  const member = (name: string, more: object = {}) => ({
    [`packages/${name}/package.json`]: { name: `@shop/${name}`, scripts, ...more },
    [`packages/${name}/a.test.js`]: "",
  });
  const workspace = (rootScripts: object, files: object = {}) =>
    tree({
      "package.json": { workspaces: ["./packages/*/", "!packages/old"], scripts: rootScripts },
      ...member("app", { dependencies: { "@shop/ui": "*" } }),
      ...member("ui", { dependencies: { "@shop/core": "*" } }),
      ...member("core"),
      ...member("old"),
      "packages/untested/package.json": { scripts },
      ...files,
    });
  const ALL = "core ui app";
  const names = (configs: ReadonlyArray<{ cwd: string }>) =>
    configs.map(({ cwd }) => cwd.replace("packages/", "")).join(" ");

  test.for([
    [undefined, ALL],
    ["npm test --workspaces --if-present", ALL],
    ["eslint . && pnpm --color -r run test", ALL],
    ["yarn workspaces foreach -A run test:unit", ALL],
    ["lerna run test --ignore @shop/app", "core ui"],
    ["nx run-many -t lint,test", ALL],
    ["turbo run test --filter=!ui", "core app"],
    ["pnpm --filter './packages/{ui,app}' test", "ui app"],
    ["npm test -w packages/core && yarn workspace @shop/ui test", "core ui"],
    ["vitest run", "."],
    ["pnpm -r build && jest", "."],
    ["vitest run && pnpm -r test", "."],
  ])("whose test script is %s has the suites %s", async ([script, expected]) => {
    expect(names(await detectSuites(workspace({ test: script })))).toBe(expected);
  });

  test("stays one suite if the root's config tests every package, or the config names a test", async () => {
    const files = { "vitest.config.ts": "export default { test: { projects: ['packages/*'] } }" };
    expect(names(await findSuiteConfigs(workspace({}, files), {}))).toBe(".");
    expect(names(await findSuiteConfigs(workspace({}), { test: { command: "make" } }))).toBe(".");
  });

  test.for([
    ["packages/app/a.js", "app"],
    ["packages/ui/a.js", "ui app"],
    ["packages/core/a.js", ALL],
    ["tsconfig.json", ALL],
  ])("runs for a change to %s: %s", async ([path, expected]) => {
    expect(names(selectSuitesForChange(await findSuiteConfigs(workspace({}), {}), [path]))).toBe(expected);
  });

  test("runs a package that only drives a browser just for its own changes", async () => {
    const e2e = member("e2e", { scripts: { test: "playwright test" }, dependencies: { "@shop/app": "*" } });
    const configs = await findSuiteConfigs(workspace({}, e2e), {});
    const chosen = (...changed: string[]) => names(selectSuitesForChange(configs, changed));
    expect([chosen("packages/app/a.js", "tsconfig.json"), chosen("packages/e2e/a.js")]).toEqual([ALL, "e2e"]);
  });

  const turbo = (test: string[]) => ({
    "turbo.json": { tasks: { test: { dependsOn: test }, build: { dependsOn: ["^build"] } } },
  });
  const built = (...folders: string[]) => folders.map((name) => `packages/${name}: set-up, build in packages/${name}`);
  test.for([
    [{}, {}, []],
    [{}, turbo(["^build", "^test"]), built("core", "ui")],
    [{}, turbo(["build"]), built("core", "ui", "app")],
    [{}, member("core", { exports: { import: "./dist/index.js" } }), built("core")],
    [{ test: "npm run build -ws && npm test -ws" }, {}, built("core", "ui", "app")],
    [{ pretest: "npm run build -ws", test: "npm test -ws" }, {}, ["set-up, pretest in ."]],
  ] as const)("with %j and %j builds %j", async ([rootScripts, files, builds]) => {
    expect(steps((await detectSuites(workspace(rootScripts, files))).at(-1))).toEqual(["set-up in .", ...builds]);
  });
});

describe("projects in subfolders", () => {
  const web = {
    "web/package.json": { scripts: { test: "node --test" } },
    "web/a.test.js": "require('node:test').it()",
  };
  test.for([
    [web, ["web"]],
    [{ ...web, "api/go.mod": "", "api/a_test.go": "", "examples/x/go.mod": "" }, ["web", "api"]],
    [{ ...web, "package.json": { scripts: { test: "cd web && npm test" } } }, ["web"]],
    [{ ...web, "package.json": { scripts: { test: "jest" } } }, ["."]],
    [{ ...web, "go.mod": "" }, ["."]],
  ] as const)("%#: are suites unless the root has its own", async ([files, expected]) => {
    expect((await detectSuites(tree(files))).map(({ cwd }) => cwd)).toEqual(expected);
  });
});

test.for([
  ["test/a.ts", false, false],
  ["test/a.ts", true, true],
  ["test/b.js", false, true],
] as const)("%s, with the old files kept: %s, shadows a helper: %s", ([path, isKept, shadows]) => {
  const old = { "test/a.js": "", "test/b.ts": "" };
  expect(shadowsHelper(path, { base: tree(old), head: tree({ ...(isKept && old), [path]: "" }) })).toBe(shadows);
});

test("a C program at the root may be a test by its name alone", () => {
  const paths = ["xmltest.cpp", "latest.c", "sgx_attest.c", "src/backtest.cpp", "doctest.h"];
  expect(paths.filter(ctestRunner.isTestPath)).toEqual(["xmltest.cpp"]);
});
