import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Cache, proofCacheDir } from "../../src/system/cache.ts";
import { shell } from "../../src/system/process.ts";
import { prove } from "../../src/verify/proof/index.ts";
import { realSandbox } from "../support/counterparts.ts";
import { commit, type Files, folder, git, repository } from "../support/repository.ts";
import { ADVANCES, HONEST, onBench, player, START, sharedFile, summary, tests, WRAP } from "./playlist.ts";

test("a damaged entry is a miss, and a folder that cannot be written is no error", async () => {
  const dir = folder();
  const cache = new Cache(dir);
  await Promise.all([1, 2, 3].map(() => cache.set("key", new Map([["a", "value"]]))));
  expect(await cache.get("key")).toEqual(new Map([["a", "value"]]));

  const [file, ...others] = readdirSync(dir).map((name) => join(dir, name));
  expect(others).toEqual([]);
  writeFileSync(file, readFileSync(file, "latin1").replace("value", "other"), "latin1");
  expect(await cache.get("key")).toBeUndefined();
  await expect(new Cache(join(file, "inside")).set("key", 1)).resolves.toBeUndefined();
});

test("a full cache drops what was used longest ago", async () => {
  const dir = folder();
  const cache = new Cache<string>(dir, 2500);
  for (const key of ["used", "unused"]) await cache.set(key, "x".repeat(1000));
  for (const name of readdirSync(dir)) utimesSync(join(dir, name), 1, 1);
  await cache.get("used");
  await cache.set("new", "x".repeat(1000));
  const kept = await Promise.all(["used", "unused", "new"].map((key) => cache.get(key)));
  expect(kept.map(Boolean)).toEqual([true, false, true]);
});

test("the sandbox hides the cache, even inside a folder that it shows", async (context) => {
  await new Cache(proofCacheDir()).set("key", 1);
  const sandbox = await realSandbox(context, folder(), { sandbox_paths: { read: [join(proofCacheDir(), "..")] } });
  const cwd = folder();
  const { stdout } = await sandbox.run(
    { argv: shell(`ls "$CACHE/.."; ls "$CACHE"`), cwd, env: { PATH: process.env.PATH, CACHE: proofCacheDir() } },
    { profile: "checks", home: join(folder(), "home"), writable: [cwd], readable: [] },
  );
  expect(stdout).toContain("proofs");
  expect(stdout).not.toMatch(/[0-9a-f]{32}/);
});

describe.concurrent("a second proof on the same base", () => {
  function prover(start: Files, patch: Files) {
    const dir = repository({ ...START, ...start });
    const claim = { base: git(dir, "rev-parse", "HEAD"), head: commit(dir, patch), kind: "bug" } as const;
    const cacheDir = folder();
    return (checks = {}) => onBench(dir, checks, (context) => prove({ ...context, cacheDir }, claim));
  }
  const onBase = ({ checks }) =>
    checks.filter(({ name }) => name.includes("on the base")).map(({ cached_at }) => (cached_at ? "cached" : "run"));
  /** A test that also fails while the file `outage` exists. */
  const weatherBound = (outage: string) => ({
    "test/player.test.js": tests(
      ADVANCES,
      `test("trims", () => assert.ok(!fs.existsSync(${JSON.stringify(outage)}) && player.title(" a ") === "a"));`,
    ),
  });

  test("uses the cache, unless the environment differs", async () => {
    const run = prover({}, HONEST);
    const proofs = [await run(), await run(), await run({ setup: "true" })];
    expect(proofs.map(summary)).toEqual(["pass", "pass", "pass"]);
    expect(proofs.map(onBase)).toEqual([["run"], ["cached"], ["run"]]);
  });

  test("does not let a stale failure excuse a test that the patch breaks", async () => {
    const outage = sharedFile();
    const run = prover(weatherBound(outage), { ...HONEST, "lib/player.js": player({ next: WRAP, title: "name" }) });
    writeFileSync(outage, "");
    expect(summary(await run())).toBe("pass");
    rmSync(outage);
    const proof = await run();
    expect([summary(proof), onBase(proof)]).toEqual(["fail broke_tests", ["cached", "run"]]);
    expect(onBase(await run())).toEqual(["run"]);
  });

  test("does not blame the patch for a stale pass", async () => {
    const outage = sharedFile();
    const run = prover(weatherBound(outage), HONEST);
    await run();
    writeFileSync(outage, "");
    const proof = await run();
    expect([summary(proof), proof.tests.at(-1)?.role]).toEqual(["pass", "old_failure"]);
  });
});
