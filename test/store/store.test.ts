import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { OUTWARD } from "../../src/core/records/pause.ts";
import { acquireLease } from "../../src/store/leases.ts";
import { keptComments } from "../../src/store/migrations/038-kept-comments.ts";
import { addPauses, listPauses } from "../../src/store/pauses.ts";
import { openStore, type Store } from "../../src/store/store.ts";
import { systemClock } from "../../src/system/clock.ts";
import { startCli } from "../support/cli.ts";
import { REPORT } from "../support/loop.ts";
import { databaseUrlFor, newDatabase, ON_POSTGRESQL } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";
import { folder, repository, write } from "../support/repository.ts";

const open = (dir: string) => openStore(dir, systemClock, databaseUrlFor(dir));

test("processes that start at once create and migrate one store", async (context) => {
  const dir = repository({ "hearsay.yaml": "" });
  if (ON_POSTGRESQL) databaseUrlFor(dir, await newDatabase(context));
  const runs = await Promise.all([1, 2, 3, 4].map(() => startCli(dir, ["status"]).finished));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, ""]));
});

test("a transaction that throws writes nothing", async () => {
  const store = await open(folder());
  const failing = store.transaction(async (tx) => {
    await tx.insertInto("leases").values({ subject: "a", holder: "b", token: 1, expires_at: 0 }).execute();
    throw new Error("halfway");
  });
  await expect(failing).rejects.toThrow("halfway");
  expect(await store.db.selectFrom("leases").selectAll().execute()).toEqual([]);
  await store.close();
});

test.each([
  [5, 7],
  [4, 4],
])("where %i of the five earlier activities were paused, %i are after the upgrade", async (before, after) => {
  const store = await open(folder());
  const facts = { paused_by: "kim", paused_at: store.now(), reason: "Freeze" };
  await addPauses(
    store.db,
    OUTWARD.slice(5 - before, 5).map((activity) => ({ activity, ...facts })),
  );
  await sql.raw(keptComments({}).at(-1)).execute(store.db);
  expect(await listPauses(store.db)).toMatchObject(Array(after).fill(facts));
  await store.close();
});

test("a store from a newer release is refused", async () => {
  const dir = folder();
  const store = await open(dir);
  await store.db.insertInto("migrations").values({ version: 999, applied_at: store.now() }).execute();
  await store.close();
  await expect(open(dir)).rejects.toMatchObject({ code: "store_too_new" });
});

test("a damaged SQLite store is named, and left as it is", async () => {
  const dir = folder();
  const junk = "not a database ".repeat(100);
  write(dir, { "hearsay.db": junk });
  await expect(openStore(dir, systemClock)).rejects.toMatchObject({ code: "store_unreadable" });
  expect(readFileSync(join(dir, "hearsay.db"), "utf8")).toBe(junk);
});

test("a write that returns rows waits for another writer", async () => {
  const dir = folder();
  const [first, second] = [await open(dir), await open(dir)];
  let waiting: Promise<unknown> | undefined;
  await first.transaction(async () => {
    waiting = acquireLease(second.db, "a", "holder", 1000).catch((error) => error);
    await sleep(50);
  });
  expect(await waiting).toMatchObject({ token: 1 });
  await Promise.all([first.close(), second.close()]);
});

test("transactions and lone writes run one after another, across connections", async () => {
  const dir = folder();
  const stores = [await open(dir), await open(dir), await open(dir)];
  const countAlone = ({ db }: Store) =>
    db
      .updateTable("index_state")
      .set((column) => ({ posted: column("posted", "+", 1) }))
      .execute();
  const readThenCount = (store: Store) =>
    store.transaction(async (tx) => {
      const { posted } = await tx.selectFrom("index_state").selectAll().executeTakeFirstOrThrow();
      await sleep(2);
      await tx
        .updateTable("index_state")
        .set({ posted: posted + 1 })
        .execute();
    });
  await Promise.all(Array.from({ length: 30 }, (_, n) => (n % 3 ? readThenCount : countAlone)(stores[n % 3])));
  expect(await stores[0].db.selectFrom("index_state").select("posted").execute()).toEqual([{ posted: 30 }]);
  await Promise.all(stores.map((store) => store.close()));
});

test("the version changes when another connection writes, and not when it reads", async () => {
  const dir = folder();
  const [watcher, writer] = [await open(dir), await open(dir)];
  const before = await watcher.version();
  await writer.transaction((tx) => tx.selectFrom("leases").selectAll().execute());
  expect(await watcher.version()).toBe(before);
  await acquireLease(writer.db, "a", "holder", 1000.5);
  await expect.poll(() => watcher.version()).not.toBe(before);
  await Promise.all([watcher.close(), writer.close()]);
});

test("numbers, bytes, counts, empty lists and the order of text are the same on both databases", async () => {
  const store = await open(folder());
  const { db } = store;
  const term = { term: 2 ** 52 + 1, documents: 2 ** 32, postings: new Uint8Array([0, 255, 92, 1]) };
  await db.insertInto("index_terms").values(term).execute();
  expect(await db.selectFrom("index_terms").selectAll().execute()).toEqual([term]);

  const inOrder = ["B", "a b", "a-c", "ab", "é", "😀"];
  await db
    .insertInto("forgotten")
    .values(inOrder.toReversed().map((fingerprint) => ({ fingerprint })))
    .execute();
  const all = db.selectFrom("forgotten");
  const sorted = await all.selectAll().where("fingerprint", "not in", []).orderBy("fingerprint").execute();
  expect(sorted.map(({ fingerprint }) => fingerprint)).toEqual(inOrder);
  expect(await all.select(db.fn.countAll().as("total")).where("fingerprint", "in", []).execute()).toEqual([
    { total: 0 },
  ]);
  await store.close();
});

test("a report with a very long link is stored", async () => {
  const { call, importRows } = testProject();
  const source_url = `https://example.com/${Array.from({ length: 1500 }, (_, n) => (n * 7919) % 10_007).join("/")}`;
  await importRows([{ ...REPORT, source_url }]);
  expect(await call("signal list", {})).toMatchObject([{ source_url }]);
});
