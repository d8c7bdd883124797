import { sql } from "kysely";
import { expect, test } from "vitest";
import { acquireLease } from "../../src/store/leases.ts";
import { openStore } from "../../src/store/store.ts";
import { systemClock } from "../../src/system/clock.ts";
import { startCli } from "../support/cli.ts";
import { REPORT } from "../support/loop.ts";
import { newDatabase, ownServer, query } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";
import { serveProject } from "../support/server.ts";

const open = (url: string) => openStore("", systemClock, url);
const PATIENTLY = { timeout: 120_000, interval: 200 };
const DROP_OTHERS = `select pg_terminate_backend(pid, 10000) from pg_stat_activity
  where datname = current_database() and pid <> pg_backend_pid()`;

test("a dropped connection is made again, and the transaction that it cut writes nothing", async (context) => {
  const url = await newDatabase(context);
  const store = await open(url);
  const before = await store.version();
  await query(url, DROP_OTHERS);
  expect(await acquireLease(store.db, "kept", "holder", 1000)).toMatchObject({ token: 1 });
  expect(await store.version()).not.toBe(before);

  const cut = store.transaction(async (tx) => {
    await acquireLease(tx, "first half", "holder", 1000);
    await query(url, DROP_OTHERS);
    await acquireLease(tx, "second half", "holder", 1000);
  });
  await expect(cut).rejects.toMatchObject({ code: "database_unavailable" });
  expect(await store.db.selectFrom("leases").select("subject").execute()).toEqual([{ subject: "kept" }]);
  await store.close();
});

test("a process that freezes in a transaction loses the lock, and cannot commit when it wakes", async (context) => {
  const url = await newDatabase(context);
  const other = await open(url);
  const limits = await sql`show idle_in_transaction_session_timeout`.execute(other.db);
  expect(limits.rows).toEqual([{ idle_in_transaction_session_timeout: "30s" }]);

  const frozen = await open(`${url}?idle_in_transaction_session_timeout=1000`);
  const late = frozen.transaction(async (tx) => {
    await acquireLease(tx, "task", "frozen", 600_000);
    await acquireLease(other.db, "task", "other", 600_000);
  });
  await expect(late).rejects.toMatchObject({ code: "database_unavailable" });
  expect(await frozen.db.selectFrom("leases").select("holder").execute()).toEqual([{ holder: "other" }]);
  await Promise.all([frozen.close(), other.close()]);
});

test("an error that a transaction swallows does not pass for a commit", async (context) => {
  const store = await open(await newDatabase(context));
  const swallowing = store.transaction((tx) => sql`select 1 / 0`.execute(tx).catch(() => {}));
  await expect(swallowing).rejects.toThrow("rolled the transaction back");
  await store.close();
});

test("the watcher and the server outlive a crash of PostgreSQL, and no error shows the password", async (context) => {
  const server = await ownServer(context);
  const { dir, importRows } = testProject({}, {}, { databaseUrl: server.url });
  await importRows([REPORT]);
  const wrong = await startCli(dir, ["status"], { HEARSAY_DATABASE_URL: server.url.replace("made", "lost") }).finished;
  expect(wrong.stderr).toContain("password authentication failed");

  const watcher = startCli(dir, ["run", "--watch"]);
  context.onTestFinished(() => void watcher.child.kill("SIGKILL"));
  const served = await serveProject(dir);
  const headers = { Authorization: `Bearer ${await served.token("triager")}` };
  const listProblems = () => fetch(`${served.url}/api/cluster/list`, { headers });
  await expect.poll(() => watcher.output.stderr, PATIENTLY).toContain("Watching");

  await server.stop("immediate");
  const [command, answer] = await Promise.all([startCli(dir, ["status"]).finished, listProblems()]);
  expect(command.stderr).toContain(`There is no connection to PostgreSQL at 127.0.0.1:${server.port}/postgres`);
  expect([answer.status, await answer.json()]).toMatchObject([503, { error: { code: "database_unavailable" } }]);
  await expect.poll(() => watcher.output.stderr, PATIENTLY).toContain("Trying again");

  await server.start();
  await query(server.url, "update signals set needs_grouping = 1");
  await expect.poll(() => query(server.url, "select 1 from signals where needs_grouping = 1"), PATIENTLY).toEqual([]);
  expect((await listProblems()).status).toBe(200);
  expect(watcher.child.exitCode).toBeNull();
  expect(wrong.stderr + command.stderr + watcher.output.stderr).not.toContain("pa55word");
  await served.stop();
});
