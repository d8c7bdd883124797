import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Cache, proofCacheDir } from "../../src/system/cache.ts";
import { shell } from "../../src/system/process.ts";
import { realSandbox } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";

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
