import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, describe, expect, test } from "vitest";
import { JudgementBuilder } from "../../src/verify/proof/judgement-builder.ts";
import { prove } from "../../src/verify/proof/prove.ts";
import { createSetUpCheckout } from "../../src/verify/proof/setup.ts";
import { findVirtualenvs } from "../../src/verify/setup/virtualenvs.ts";
import { installed, realSandbox } from "../support/counterparts.ts";
import { commit, folder, git, repository } from "../support/repository.ts";
import { HONEST, newTest, onBench, player, proven, START, summary, tests, WRAP, WRAPS } from "./playlist.ts";

// Its install script records where it ran, as pnpm's programs and Python's do.
const three = repository({
  "package/package.json": JSON.stringify({ name: "three", version: "1.0.0", scripts: { install: "pwd -P >where" } }),
  "package/index.js": "module.exports = 3;",
});
const tarball = execFileSync("tar", ["-cz", "package"], { cwd: three });
const registry = createServer((_, response) => response.end(tarball)).listen(0, "127.0.0.1");
await once(registry, "listening");
afterAll(() => void registry.close());
const dependencies = { three: `http://127.0.0.1:${(registry.address() as AddressInfo).port}/three.tgz` };

const setups = ({ checks }) =>
  checks.filter(({ name }) => name === "set-up").map(({ cached_at }) => (cached_at ? "saved" : "run"));

describe.concurrent("installed packages", () => {
  const scripts = { prepare: "mkdir -p dist && cp lib/player.js dist", test: "node --test" };
  const start = {
    ...START,
    ".npmrc": "audit=false\nnoproxy=127.0.0.1",
    "package.json": JSON.stringify({ type: "module", scripts, dependencies, workspaces: ["packages/*"] }),
    "packages/side/package.json": JSON.stringify({ name: "side", version: "1.0.0" }),
    "packages/side/index.js": "module.exports = 'base';",
  };
  const patch = {
    "lib/player.js": player({ next: WRAP }),
    "packages/side/index.js": "module.exports = 'fix';",
    ...newTest(
      `import * as built from "../dist/player.js"; import side from "side"; import three from "three";`,
      `test("is built", () => assert.equal(built.next(2, three), 0));`,
      `test("is linked", () => assert.equal(side, "fix"));`,
      `test("has moved", () => assert.equal(fs.readFileSync("node_modules/three/where", "utf8"), process.cwd() + "/node_modules/three\\n"));`,
    ),
  };

  test.for(["as they are", "with no overlays"])("serve both sides and later proofs, %s", async (how, context) => {
    await realSandbox(context, folder());
    const dir = repository(start);
    const base = git(dir, "rev-parse", "HEAD");
    const cacheDir = folder();
    const run = (head: string) =>
      onBench(dir, {}, ({ sandbox, ...rest }) => {
        const name = how === "as they are" ? sandbox.name : "seatbelt";
        return prove({ ...rest, sandbox: { ...sandbox, name }, cacheDir }, { base, head, kind: "bug" });
      });

    const spoils = `fs.writeFileSync("node_modules/three/index.js", "module.exports = 4;");`;
    const spoiler = await run(commit(dir, newTest(spoils, WRAPS)));
    expect([summary(spoiler), setups(spoiler)]).toEqual(["fail not_green", ["run", "saved"]]);

    const proof = await run(commit(dir, patch));
    expect([summary(proof), setups(proof)]).toEqual(["pass", ["saved", "saved"]]);
    expect(proof.tests.map(({ name, role }) => `${name}: ${role}`)).toEqual([
      "is built: regression",
      "is linked: regression",
      "has moved: candidate",
    ]);
  });

  test("are installed again for other manifests, and only for those", async () => {
    const dir = repository(start);
    const commits = [commit(dir, HONEST), commit(dir, patch), commit(dir, { "patches/three.patch": "" })];
    const builder = await onBench(dir, {}, async (context) => {
      const builder = new JudgementBuilder(context);
      for (const each of commits) await createSetUpCheckout(builder, each);
      return builder;
    });
    expect(setups(builder)).toEqual(["run", "saved", "run"]);
  });
});

test.concurrent("package caches hold only what the base's ancestors wrote", async (context) => {
  await realSandbox(context, folder());
  const setup = `mkdir -p ~/.cache/pip ~/built && echo found $(ls ~/.cache/pip) $(ls ~/built) && touch ~/.cache/pip/$(cat who) ~/built/it`;
  const dir = repository({ ...START, who: "main" });
  const main = git(dir, "rev-parse", "HEAD");
  const stranger = commit(dir, { who: "stranger" });
  git(dir, "checkout", "--quiet", main);
  const later = commit(dir, { who: "later", "requirements.txt": "" });
  const cacheDir = folder();
  async function found(base: string, project = dir): Promise<string[]> {
    git(project, "checkout", "--quiet", base);
    const claim = { base, head: commit(project, { who: "patch" }), kind: "bug" } as const;
    const { checks } = await onBench(project, { setup }, (each) => prove({ ...each, cacheDir }, claim));
    return checks.filter(({ name }) => name === "set-up").map(({ log }) => log.trim());
  }

  expect(await found(stranger)).toEqual(["found", "found stranger"]);
  expect(await found(main)).toEqual(["found", "found main"]);
  expect(await found(later)).toEqual(["found main", "found later main"]);
  const fork = folder();
  cpSync(dir, fork, { recursive: true });
  expect(await found(commit(fork, { who: "fork" }), fork)).toEqual(["found", "found fork"]);
});

test.concurrent("a Python environment of the base is set up again for the fix, unless it holds a copy", async (context) => {
  await realSandbox(context, folder());
  // The counterpart shows that Python can make environments here.
  installed(context, "pytest/bin/pytest");
  const setup = "python3 -m venv .venv && .venv/bin/pip install --no-index pip";
  const marks = `if (fs.existsSync("lib/base")) fs.writeFileSync(".venv/mark", process.cwd());`;
  const start = { "lib/base": "", "test/mark.test.js": tests(marks) };
  const required = [`[ "$(cat .venv/mark)" = "$PWD" ]`, `.venv/bin/pip --version | grep -F "$PWD/"`];
  const { proof } = await proven({ ...HONEST, "lib/base": null }, { start, checks: { setup, required } });
  expect(summary(proof), JSON.stringify(proof.reasons)).toBe("pass");

  const record = (dir_info: object) => JSON.stringify({ url: "file:///lib", dir_info });
  const dir = repository({
    ".venv/a/direct_url.json": record({}),
    ".tool-venv/a/direct_url.json": record({ editable: true }),
  });
  expect(await findVirtualenvs(dir, ["."])).toEqual([".tool-venv/"]);
});

test.concurrent("sides that have homes of their own still show a flaky test", async (context) => {
  await realSandbox(context, folder());
  const count = `fs.appendFileSync(process.env.HOME + "/runs", "."); const { size } = fs.statSync(process.env.HOME + "/runs");`;
  const flaky = newTest(count, `test("wraps", () => assert.equal(player.next(2, 3), size === 3 ? 9 : 0));`);
  const { proof } = await proven({ ...HONEST, ...flaky }, { checks: { setup: "true" } });
  expect([summary(proof), proof.tests[0]?.head]).toEqual(["unobserved flaky", "flaky"]);
});
