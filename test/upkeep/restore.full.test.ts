import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withLease } from "../../src/engine/lease.ts";
import { approvedTask, person } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { git } from "../support/repository.ts";
import { newFile, reports } from "./support.ts";

const ON_SQLITE = { databaseUrl: "" };

test("a reply that went out after the backup does not go out again", async () => {
  const loop = await approvedTask(ON_SQLITE);
  const [early, late] = [newFile(), newFile()];
  const replies = async () => (await loop.call("outbox list", {})).map(({ status }) => status);
  const sendAll = async () => {
    loop.clock.jump(1000);
    await loop.run();
    await loop.call("outbox approve", { all: true });
    await loop.run();
  };
  await loop.merge();
  await loop.call("backup", { file: early });
  git(loop.dir, "tag", "v1.0.1");
  await loop.run();
  await loop.call("backup", { file: late });
  loop.clock.jump(1000);
  expect(await loop.call("restore", { file: late })).toMatchObject({ held: 0 });
  expect(await replies()).toEqual(["waiting"]);
  const [{ outbox_id }] = await loop.call("outbox list", {});
  await sendAll();
  expect(loop.calls("sender")).toHaveLength(1);

  await loop.call("restore", { file: late });
  expect(await replies()).toEqual(["sent"]);

  await loop.call("restore", { file: early });
  await sendAll();
  expect(await replies()).toEqual(["held"]);

  rmSync(join(loop.dir, ".hearsay"), { recursive: true });
  expect(await loop.call("restore", { file: late })).toMatchObject({ held: 1, kept: null });
  await sendAll();
  expect(loop.calls("sender")).toHaveLength(1);

  await loop.call("outbox approve", { outbox_ids: [outbox_id] });
  await loop.run();
  expect(loop.calls("sender")).toHaveLength(2);
});

test("a restore can be undone, and takes back no pause, erasure or revocation", async () => {
  const { call, importRows, session } = testProject();
  await importRows(reports(0, 2));
  await call("token create", { name: "ci", role: "worker" });
  const file = newFile();
  await call("backup", { file });
  await importRows(reports(2, 5));
  await call("signal forget", { author: "user-0" });
  await call("token revoke", { name: "ci" });
  await call("pause", { activities: ["replies"] });
  const tokens = await call("token list", {});

  const { kept, erased } = await withLease(await session().project(), person("a"), "t-1", async ({ store }) => {
    const restored = await call("restore", { file });
    await expect(store.transaction(async () => {})).rejects.toMatchObject({ code: "lease_lost" });
    return restored;
  });
  expect(erased).toBe(1);
  expect(await call("status", {})).toMatchObject({ signals: 2, paused: [{ activity: "replies" }] });
  expect(JSON.stringify(await call("signal list", {}))).not.toContain("note 0");
  expect(await call("token list", {})).toEqual(tokens);
  await call("restore", { file: String(kept) });
  expect(await call("status", {})).toMatchObject({ signals: 5 });
});

test.for([
  ["its header", (bytes: Buffer) => bytes.fill(7, 0, 100)],
  ["its end", (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  [
    "a page of reports",
    (bytes: Buffer) => bytes.fill(7, bytes.indexOf("Bug: saving") & ~4095, bytes.indexOf("Bug: saving")),
  ],
] as const)("a store that has lost %s says so, and is kept by a restore", async ([, damage]) => {
  const { call, importRows, dir, session } = testProject({}, {}, ON_SQLITE);
  await importRows(reports(0, 3));
  const [file, store] = [newFile(), join(dir, ".hearsay/hearsay.db")];
  await call("backup", { file });
  // Otherwise the write-ahead log still has every page.
  const opened = session();
  await (await opened.project()).store.dropOldCopies();
  await opened.close();
  const [saved, damaged] = [readFileSync(file), damage(readFileSync(store))];
  writeFileSync(store, damaged);

  const fault = { code: "store_unreadable", message: expect.stringContaining("hearsay.db is damaged") };
  await expect(call("signal list", {})).rejects.toMatchObject(fault);
  await expect(call("backup", { file })).rejects.toMatchObject(fault);
  expect(readFileSync(file).equals(saved)).toBe(true);
  const { kept } = await call("restore", { file });
  expect(readFileSync(join(String(kept), "hearsay.db")).equals(damaged)).toBe(true);
  expect(await call("signal list", {})).toHaveLength(3);
});

test("a store that a newer Hearsay migrates takes no more writes, and a restore goes back", async () => {
  const { call, session } = testProject({}, {}, ON_SQLITE);
  const file = newFile();
  await call("backup", { file });
  const running = session();
  const { store } = await running.project();
  await store.db.insertInto("migrations").values({ version: 9999, applied_at: "" }).execute();
  await expect(store.transaction(async () => {})).rejects.toMatchObject({ code: "store_too_new" });
  await running.close();
  await expect(call("status", {})).rejects.toMatchObject({ code: "store_too_new" });
  expect((await call("restore", { file })).kept).toContain("replaced-");
  expect(await call("status", {})).toMatchObject({ signals: 0 });
});
