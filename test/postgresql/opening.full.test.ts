import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { acquireLease, liveLeases } from "../../src/store/leases.ts";
import { openStore } from "../../src/store/store.ts";
import { systemClock } from "../../src/system/clock.ts";
import { startCli } from "../support/cli.ts";
import { acceptedTask } from "../support/loop.ts";
import { newDatabase, query } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";

const open = (url: string) => openStore("", systemClock, url);

test.each([
  "mysql://app:hush-hush@127.0.0.1/app",
  "app:hush-hush@127.0.0.1/app",
  "postgresql://app:hush-hush/x@127.0.0.1/app",
  "postgresql://127.0.0.1:1/hush-hush@127.0.0.1/app",
  "postgresql://127.0.0.1:1#hush-hush@127.0.0.1/app",
])("%s is refused, and not repeated", async (url) => {
  const error = await open(url).catch((thrown) => thrown);
  expect(error.code).toBe("invalid_database_url");
  expect(error.message + error.hint).not.toContain("hush");
});

test("a missing database, and one that cannot hold every text, are named with their cure", async (context) => {
  const url = await newDatabase(context, "template template0 encoding 'LATIN1' locale_provider libc");
  await expect(open(url)).rejects.toMatchObject({ code: "database_encoding" });
  await expect(open(`${url}x`)).rejects.toMatchObject({ code: "database_missing" });
});

test("another application's tables are left alone, and a newer store is not changed", async (context) => {
  const url = await newDatabase(context);
  await query(url, "create table public.tasks (own text); create table public.migrations (own text)");
  const project = testProject({}, {}, { databaseUrl: url });
  expect(await project.call("task list", {})).toEqual([]);
  expect(existsSync(join(project.dir, ".hearsay/hearsay.db"))).toBe(false);
  expect(await query(url, "select * from public.migrations")).toEqual([]);

  await query(url, "insert into hearsay.migrations values (999, '')");
  const lastWrite =
    "select max(cast(cast(xmin as text) as bigint)) from pg_class union all select count(*) from migrations";
  const before = await query(url, lastWrite);
  await expect(open(url)).rejects.toMatchObject({ code: "store_too_new" });
  expect(await query(url, lastWrite)).toEqual(before);
});

test("leases go by the server's clock, whatever this machine's says", async (context) => {
  const store = await open(await newDatabase(context));
  await acquireLease(store.db, "a", "holder", 600_000);
  vi.setSystemTime(Date.now() + 86_400_000);
  context.onTestFinished(() => void vi.useRealTimers());
  expect(await liveLeases(store.db)).toHaveLength(1);
  await store.close();
});

test("neither an agent nor a check gets the URL, even when the config passes it on", async (context) => {
  const check = { runner: "node", command: 'test -z "$HEARSAY_DATABASE_URL" && node --test' };
  const loop = await acceptedTask({
    databaseUrl: await newDatabase(context),
    agent: { env: ["HEARSAY_DATABASE_URL"] },
    config: { checks: { test: check } },
  });
  const { status, stderr } = await startCli(loop.dir, ["run", "--once"]).finished;
  expect(status, stderr).toBe(0);
  expect(await loop.states()).toContain("release_ready");
  expect(JSON.stringify([...loop.calls("worker"), ...loop.calls("reviewer")])).not.toContain(loop.databaseUrl);
});
