import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FolderCache } from "../../src/system/folder-cache.ts";
import { processId } from "../../src/system/host.ts";
import { folder } from "../support/repository.ts";

const SIZE = 100_000;
const LATER = Date.now() + 3_600_000;

function add(cache: FolderCache<string>, label: string, expiresAt = LATER) {
  return cache.add(expiresAt, async (dir) => {
    writeFileSync(join(dir, "file"), "x".repeat(SIZE));
    return label;
  });
}
const has = async (cache: FolderCache<string>, wanted: string) =>
  (await cache.borrow(async (label) => label === wanted)) !== undefined;

test("evicts what does not fit, unless it is borrowed", async () => {
  const dir = folder();
  const [one, other] = [new FolderCache<string>(dir, 1.5 * SIZE), new FolderCache<string>(dir, 1.5 * SIZE)];
  const first = await add(one, "first");
  await add(other, "second");
  expect(existsSync(join(first?.dir ?? "", "file"))).toBe(true);
  await one.returnAll();
  await add(other, "third");
  expect([await has(one, "first"), await has(one, "second"), await has(one, "third")]).toEqual([false, true, true]);
});

test("offers nothing that has expired or is half written", async () => {
  const cache = new FolderCache<string>(folder());
  await add(cache, "old", 0);
  await cache.add(LATER, async () => {
    expect(await cache.borrow(async () => true)).toBeUndefined();
    return "new";
  });
  expect([await has(cache, "old"), await has(cache, "new")]).toEqual([false, true]);
  expect(await cache.add(LATER, () => Promise.reject(new Error("disk full")))).toBeUndefined();
});

test("removes what a killed process left", async () => {
  const dir = folder();
  const killed = `${processId().replace(/\d+$/, String(spawnSync("true").pid))}-a`;
  mkdirSync(join(dir, killed, "loans"), { recursive: true });
  writeFileSync(join(dir, killed, "loans", killed), "");
  await add(new FolderCache(dir), "new");
  expect(readdirSync(dir)).toEqual([expect.not.stringContaining(killed)]);
});
