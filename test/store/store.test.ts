import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { acquireLease } from "../../src/store/leases.ts";
import { openStore } from "../../src/store/store.ts";
import { systemClock } from "../../src/system/clock.ts";
import { cli } from "../support/cli.ts";
import { folder, repository, write } from "../support/repository.ts";

test("processes that start at once create and migrate one store", async () => {
  const dir = repository({ "hearsay.yaml": "" });
  const runs = await Promise.all([1, 2, 3, 4].map(() => cli(dir, "status")));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, ""]));
});

test("a transaction that throws writes nothing", async () => {
  const store = await openStore(folder(), systemClock);
  const failing = store.transaction(async (tx) => {
    await tx.insertInto("leases").values({ subject: "a", holder: "b", token: 1, expires_at: 0 }).execute();
    throw new Error("halfway");
  });
  await expect(failing).rejects.toThrow("halfway");
  expect(await store.db.selectFrom("leases").selectAll().execute()).toEqual([]);
  await store.close();
});

test("a store from a newer release is refused", async () => {
  const dir = folder();
  const store = await openStore(dir, systemClock);
  await store.db.insertInto("migrations").values({ version: 999, applied_at: store.now() }).execute();
  await store.close();
  await expect(openStore(dir, systemClock)).rejects.toMatchObject({ code: "store_too_new" });
});

test("a damaged store is named, and left as it is", async () => {
  const dir = folder();
  const junk = "not a database ".repeat(100);
  write(dir, { "hearsay.db": junk });
  await expect(openStore(dir, systemClock)).rejects.toMatchObject({ code: "store_unreadable" });
  expect(readFileSync(join(dir, "hearsay.db"), "utf8")).toBe(junk);
});

test("a write that returns rows waits for another writer", async () => {
  const dir = folder();
  const [first, second] = [await openStore(dir, systemClock), await openStore(dir, systemClock)];
  let waiting: Promise<unknown> | undefined;
  await first.transaction(async () => {
    waiting = acquireLease(second.db, "a", "holder", 1000).catch((error) => error);
    await sleep(50);
  });
  expect(await waiting).toMatchObject({ token: 1 });
  await Promise.all([first.close(), second.close()]);
});
