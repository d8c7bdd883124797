import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, type TestContext, test, vi } from "vitest";
import { verifyRelease } from "../../src/verify/proof/release.ts";
import { checkTrialMerge } from "../../src/verify/proof/trial-merge.ts";
import { cli } from "../support/cli.ts";
import { installed } from "../support/counterparts.ts";
import { npmRegistry, pack } from "../support/npm-registry.ts";
import { commit, type Files, folder, repository, write } from "../support/repository.ts";
import { FIX, HONEST, newTest, onBench, player, proven, START, summary, tests, WRAP } from "./playlist.ts";

const manifest = (parts: object) => JSON.stringify({ type: "module", ...parts });
const under = (at: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${at}/${path}`, text]));

function stubEnv(name: string, value: string) {
  const before = process.env[name];
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.stubEnv(name, before));
}

/** The user's mirror. It has the package managers, and a package whose install script fails to download something. */
async function useMirror(context: TestContext) {
  const dir = installed(context, "package-managers");
  const managers = readdirSync(dir).filter((name) => name.endsWith(".tgz"));
  const three = pack({
    "package.json": JSON.stringify({ name: "three", version: "1.0.0", scripts: { postinstall: "exit 1" } }),
    "index.js": "module.exports = 3;",
  });
  const registry = await npmRegistry([three, ...managers.map((name) => join(dir, name))]);
  onTestFinished(registry.close);
  stubEnv("npm_config_registry", registry.url);
}

describe("a project is installed from the user's mirror", () => {
  const patch = {
    ...FIX,
    ...newTest(`import n from "three"; test("wraps", () => assert.equal(player.next(2, n), 0));`),
  };
  const project = (manager: string, packageManager?: string) => ({
    "package.json": manifest({
      packageManager,
      dependencies: { three: "1.0.0" },
      scripts: { prepare: "touch prepared", test: `${manager} run unit`, unit: "node --test" },
    }),
  });

  test.for([
    ["npm, with a lockfile that is out of step", { ...project("npm"), "package-lock.json": "{}" }],
    ["pnpm", project("pnpm", "pnpm@10.28.0")],
    [
      "Yarn 1, whose lockfile names the public registry",
      {
        ...project("yarn"),
        "yarn.lock": `three@1.0.0:\n  version "1.0.0"\n  resolved "https://registry.yarnpkg.com/three/-/three-1.0.0.tgz"\n`,
      },
    ],
    [
      "Yarn 4 with Plug'n'Play",
      { ...project("yarn", "yarn@4.9.1"), ".yarnrc.yml": "unsafeHttpWhitelist: [127.0.0.1]" },
    ],
  ] as const)("by %s", async ([name, start], context) => {
    await useMirror(context);
    // Yarn 2 and later start no `prepare` script.
    const checks = { required: name.startsWith("Yarn 4") ? ["yarn --version"] : ["test -f prepared"] };
    const { proof } = await proven(patch, { start, checks });
    expect(summary(proof), JSON.stringify(proof.reasons)).toBe("pass");
  });

  test.for(["mjs", "cjs"])("and a file that Plug'n'Play cannot find is missing code (%s)", async (type, context) => {
    await useMirror(context);
    const load =
      type === "mjs"
        ? `import "../lib/new.cjs"; import test from "node:test";`
        : `require("../lib/new.cjs"); const test = require("node:test");`;
    const added = { "lib/new.cjs": "", [`test/new.test.${type}`]: `${load} test("loads", () => {});` };
    const { proof } = await proven(added, {
      start: { ...project("yarn", "yarn@4.9.1"), ".yarnrc.yml": "unsafeHttpWhitelist: [127.0.0.1]" },
    });
    expect(summary(proof), JSON.stringify(proof.reasons)).toBe("fail red_for_missing_code");
  });

  test("or the package manager that it lacks is named", async (context) => {
    await useMirror(context);
    const { proof } = await proven(patch, { start: project("pnpm", "pnpm@9.0.0") });
    expect(summary(proof)).toBe("blocked setup_failed");
    expect(proof.reasons[0]?.message).toMatch(/set-up of pnpm@9\.0\.0.*could not be fetched/);
  });
});

test("a workspace's fix is proven, merged and verified through a sibling that is built on each side", async () => {
  const scripts = { test: "node --test", build: "cp -R lib dist" };
  const app = (...lines: string[]) => tests(...lines).replace("../lib/player.js", "core");
  const start = {
    ".npmrc": "offline=true",
    "package.json": manifest({ workspaces: ["packages/*"], scripts: { test: "turbo run test" } }),
    "turbo.json": JSON.stringify({ tasks: { test: { dependsOn: ["^build"] } } }),
    "packages/core/lib/player.js": player(),
    "packages/core/package.json": manifest({ name: "core", main: "dist/player.js", scripts }),
    "packages/app/package.json": manifest({ name: "app", dependencies: { core: "*" }, scripts }),
    "packages/app/test/app.test.js": app(`test("advances", () => assert.equal(player.next(0, 3), 1));`),
    ...under("packages/other", { ...START, "package.json": manifest({ name: "other", scripts }) }),
  };
  const patch = {
    "packages/core/lib/player.js": player({ next: WRAP }),
    "packages/app/test/wrap.test.js": app(`test("wraps", () => assert.equal(player.next(2, 3), 0));`),
  };
  const { dir, proof } = await proven(patch, { start });
  expect(summary(proof), JSON.stringify(proof.reasons)).toBe("pass");
  expect(proof.tests).toMatchObject([{ suite: "packages/app", role: "regression" }]);
  expect(proof.checks[0]).toMatchObject({ name: "packages/other: the suite", result: "not_run" });

  const merge = { target: proof.base, merged: proof.head, proof };
  expect(summary(await onBench(dir, {}, (context) => checkTrialMerge(context, merge)))).toBe("pass");
  const revision = commit(dir, { "packages/core/lib/player.js": player() });
  expect(summary(await onBench(dir, {}, (context) => verifyRelease(context, { revision, proof })))).toBe(
    "fail regressed",
  );

  const narrowed = { "package.json": start["package.json"].replace("run test", "run test --filter app") };
  expect(summary((await proven({ ...patch, ...narrowed }, { start })).proof)).toBe("blocked test_setup_changed");
});

test("a sibling's code is the product's, so its crash is red", async () => {
  const app = (line: string) => tests(line).replace("../lib/", "../../core/");
  const start = {
    "core/player.js": player({ next: "index.next()" }),
    "app/test/old.test.js": app(`test("trims", () => assert.equal(player.title(" a"), "a"));`),
  };
  const patch = {
    "core/player.js": player({ next: WRAP }),
    "app/test/new.test.js": app(`test("wraps", () => assert.equal(player.next(2, 3), 0));`),
  };
  const { proof } = await proven(patch, { start, checks: { suites: [{ cwd: "app" }] } });
  expect(summary(proof), JSON.stringify(proof.reasons)).toBe("pass");
});

describe("a project that asks for another Node", () => {
  test("runs on it if a version manager has it", async () => {
    const nvm = folder();
    write(nvm, { "versions/node/v99.1.0/bin/.keep": "" });
    symlinkSync(process.execPath, join(nvm, "versions/node/v99.1.0/bin/node"));
    stubEnv("NVM_DIR", nvm);
    const checks = { required: [`readlink "$(command -v node)" | grep v99.1.0`] };
    const { proof } = await proven(HONEST, { start: { ".nvmrc": "99" }, checks });
    expect(summary(proof), JSON.stringify(proof.reasons)).toBe("pass");
    expect(String(proof.notes)).not.toContain("asks for Node");
  });

  test("is blocked by `engines`, as doctor says too", async () => {
    const { dir, proof } = await proven(HONEST, { start: { "package.json": manifest({ engines: { node: ">=99" } }) } });
    const mismatch = "engines.node in package.json asks for Node >=99, and the closest on this machine is";
    expect([summary(proof), proof.reasons[0]?.message]).toEqual([
      "blocked node_unsupported",
      expect.stringContaining(mismatch),
    ]);
    expect((await cli(dir, "doctor", "--json")).json().checks).toContainEqual(
      expect.objectContaining({ result: "problem", message: expect.stringContaining(mismatch) }),
    );
  });

  test("only in .nvmrc gets a note, and a likely cause if its base cannot run", async () => {
    const { proof } = await proven(HONEST, { start: { ".nvmrc": "99" }, checks: { setup: "exit 1" } });
    expect(proof.notes).toEqual([expect.stringMatching(/^\.nvmrc asks for Node 99/)]);
    expect(proof.reasons[0]?.message).toContain("The likely cause: .nvmrc asks for Node 99");
  });
});

test("--config gives the checks of a base that has none, from outside the repository", async () => {
  const [dir, elsewhere] = [repository(START), folder()];
  commit(dir, HONEST);
  write(elsewhere, { "checks.yaml": "checks: { required: [exit 7] }" });
  const { json } = await cli(dir, "prove", "--base", "HEAD^", "--config", join(elsewhere, "checks.yaml"), "--json");
  expect(summary(json())).toBe("fail required_check_failed");
});
